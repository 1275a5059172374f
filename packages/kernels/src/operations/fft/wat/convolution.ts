import { type ComplexPlan, PlanError } from "@kernelpick/fft-planner";
import { get, integer, type Module, plus } from "./module.js";
import { eachPoint } from "./pointwise.js";
import { defineSmooth } from "./smooth.js";

interface Product {
  readonly count: number;
  readonly conjugatesInput: boolean;
  readonly conjugatesOutput: boolean;
}

/** Defines `(from, factors, to)`, which multiplies point by point. */
function defineProduct(module: Module, name: string, product: Product): string {
  const { count, conjugatesInput, conjugatesOutput } = product;
  const cursors = { from: 1, factors: 1, to: 1 } as const;
  return module.define(
    name,
    `Multiplies ${count} points by a table.`,
    Object.keys(cursors),
    (body) =>
      eachPoint(module, body, { count, cursors }, ({ math, load, store }) => {
        const input = math.keep("x", conjugatesInput ? math.conjugate(load("from")) : load("from"));
        const output = math.timesPoints(input, load("factors"));
        store("to", conjugatesOutput ? math.conjugate(output) : output);
      }),
  );
}

/** Defines `(from, to)`, a complex transform of any length between two separate places. */
export function defineComplex(
  module: Module,
  name: string,
  plan: ComplexPlan,
  inverse: boolean,
): string {
  if (plan.kind === "stockham") return defineSmooth(module, name, plan, inverse);
  if (plan.kind === "split" || plan.convolution.kind === "split") {
    throw new PlanError(
      "WebAssembly runs no split plan: one kernel serves any smooth length there",
    );
  }
  const { length, convolution } = plan;
  const padded = convolution.length;
  // An inverse is the conjugate of the forward transform of the conjugate, so one transform serves.
  const forward = defineSmooth(module, `${name}.padded`, convolution, false);
  const product = (
    step: string,
    count: number,
    conjugatesInput: boolean,
    conjugatesOutput: boolean,
  ): string =>
    defineProduct(module, `${name}.${step}`, { count, conjugatesInput, conjugatesOutput });
  const chirp = module.table(`${name}.chirp`, { table: "chirp", length });
  const filter = module.table(`${name}.filter`, { table: "filter", length, padded });
  const signal = module.scratch(`${name}.signal`, padded);
  const spectrum = module.scratch(`${name}.spectrum`, padded);
  const comment = `Transforms ${length} points by convolving them with a chirp.`;
  return module.define(name, comment, ["from", "to"], (body) => {
    const paddingBytes = integer((padded - length) * module.pointBytes);
    body.call(product("enter", length, inverse, false), get("from"), chirp, signal);
    body.add(
      `(memory.fill ${plus(signal, length * module.pointBytes)} ${integer(0)} ${paddingBytes})`,
    );
    body.call(forward, signal, spectrum);
    body.call(product("convolve", padded, false, true), spectrum, filter, spectrum);
    body.call(forward, spectrum, signal);
    body.call(product("leave", length, true, inverse), signal, chirp, get("to"));
  });
}
