/* Kernels that work along the last axis. */
import { shortestDecimal } from "@kernelpick/shape-inference/stepwise";
import { entry, product } from "../extents.js";
import type { Value } from "../graph/value.js";
import type { StepFields } from "../plan.js";
import type { Lazy } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";

const rowsOf = ({ shape, type }: Value): StepFields => ({
  rows: product(shape.slice(0, -1)),
  n: entry(shape, -1),
  type,
});

export function softmaxLazy(value: Value<"softmax">, scheduler: Scheduler): Lazy {
  const { type, shape, log, inputs } = value;
  const results = [{ name: "output", type, shape }];
  return scheduler.call(value, "softmax", { ...rowsOf(value), log }, { input: inputs.x }, results);
}

export function normLazy(value: Value<"norm">, scheduler: Scheduler): Lazy {
  const { type, shape, sum } = value;
  const epsilon = shortestDecimal(value.epsilon);
  const { x: input, residual, scale, bias } = value.inputs;
  const flags = { residual: !!residual, scale: !!scale, bias: !!bias, sum };
  const fields = { ...rowsOf(value), kind: value.centred ? "layer" : "rms", epsilon, ...flags };
  const results = (sum ? ["output", "sum"] : ["output"]).map((name) => ({ name, type, shape }));
  return scheduler.call(value, "norm", fields, { input, residual, scale, bias }, results);
}
