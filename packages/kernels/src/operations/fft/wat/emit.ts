import type { KernelCode } from "../../../kernel.js";
import { binsOf, type FftParameters, itemLengthsOf, planOf } from "../parameters.js";
import { defineColumns } from "./columns.js";
import { defineComplex } from "./convolution.js";
import { get, Module } from "./module.js";
import { defineReal } from "./real.js";

/** `fused` uses relaxed SIMD's multiply-add. */
export type WatParameters = FftParameters & { readonly fused: boolean };

/** Writes a plan as a WebAssembly module, with a function for each of its steps. */
export function emitWat(parameters: WatParameters): KernelCode {
  const { rows, kind } = parameters;
  const module = new Module(parameters.type, parameters.fused);
  const inverse = parameters.direction === "inverse";
  const lengths = itemLengthsOf(parameters);
  const realBytes = module.pointBytes / 2;
  const itemBytes = { input: lengths.input * realBytes, output: lengths.output * realBytes };

  const plan = planOf(parameters);
  const rowPlan = plan.kind === "2d" ? plan.row : plan;
  const row =
    rowPlan.kind === "real"
      ? defineReal(module, "row", rowPlan, inverse)
      : defineComplex(module, "row", rowPlan, inverse);
  if (plan.kind !== "2d") return module.finish(row, itemBytes);

  const bins = binsOf(parameters);
  const columns = defineColumns(module, plan.column, bins, inverse);
  const matrix = module.define("matrix", "Transforms along both axes.", ["from", "to"], (body) => {
    if (kind === "c2r") {
      const spectra = module.scratch("spectra", rows * bins);
      body.call(columns, get("from"), spectra);
      body.set("from", spectra);
    }
    body.set("rowTo", get("to"));
    const steps = { from: itemBytes.input / rows, rowTo: itemBytes.output / rows };
    body.repeat(rows, steps, () => body.call(row, get("from"), get("rowTo")));
    if (kind !== "c2r") body.call(columns, get("to"), get("to"));
  });
  return module.finish(matrix, itemBytes);
}
