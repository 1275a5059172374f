/* Views and formulas, which add no step unless strides or one kernel cannot express them. */
import { entry, indices, product, repeated } from "../extents.js";
import type { Value } from "../graph/value.js";
import { isFloat } from "../tensor-type.js";
import { combine } from "./combine.js";
import { expanded, fromView, type Lazy, sliced, storageOf, transposed } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";
import { numberText } from "./steps.js";

/** Whether a formula costs less to compute again than to store. */
export const isCheap = ({ formula, leaves }: Lazy): boolean =>
  leaves.filter((leaf) => leaf.storage).length <= 2 &&
  formula.length < 100 &&
  !/exp|log|erf|tan|sin|cos|pow|sqrt|div|mod|recip|sigmoid|soft|elu(?<!relu)|silu|mish/.test(
    formula,
  );

/** A whole number takes the type of its neighbours, so one that has none must be cast. */
export function literalLazy({ value, type, shape }: Value<"literal">, isTyped = true): Lazy {
  const needsCast = isTyped && type !== "i32" && (!isFloat(type) || Number.isInteger(value));
  const formula = needsCast ? `${type}(${numberText(value)})` : numberText(value);
  return { formula, leaves: [], axes: [{ extent: product(shape), strides: [] }] };
}

/** Applies a view to its source, which is first made dense if its strides do not allow it. */
function viewOf(x: Value, scheduler: Scheduler, change: (lazy: Lazy) => Lazy | undefined): Lazy {
  return change(scheduler.lazy(x)) ?? (change(scheduler.denseLazy(x)) as Lazy);
}

export const transposeLazy = (
  { inputs: { x }, order }: Value<"transpose">,
  scheduler: Scheduler,
): Lazy => viewOf(x, scheduler, (lazy) => transposed(lazy, x.shape, order));

export function sliceLazy(value: Value<"slice">, scheduler: Scheduler): Lazy {
  const { x } = value.inputs;
  return viewOf(x, scheduler, (lazy) => sliced(lazy, x.shape, value));
}

export function relabelLazy(
  { inputs: { x }, shape }: Value<"relabel">,
  scheduler: Scheduler,
): Lazy {
  const axes = indices(shape.length).map((from) => ({ from, step: 1 }));
  const slice = { shape, starts: repeated(0, shape.length), axes };
  return viewOf(x, scheduler, (lazy) => sliced(lazy, x.shape, slice));
}

export function expandLazy({ inputs: { x }, shape }: Value<"expand">, scheduler: Scheduler): Lazy {
  const growth = product(shape.filter((_, axis) => x.shape[axis] === 1));
  if (growth !== 2 && !isCheap(scheduler.lazy(x))) scheduler.materialise(x);
  return viewOf(x, scheduler, (lazy) => expanded(lazy, x.shape, shape));
}

export function applyLazy({ name, inputs }: Value<"apply">, scheduler: Scheduler): Lazy {
  const data = name === "where" ? inputs.slice(1) : inputs;
  const types = new Set(data.map((input) => input.type));
  const isTyped = types.size > 1 || data.every((input) => input.kind === "literal");
  const attempt = (get: (input: Value) => Lazy): Lazy | undefined =>
    combine(
      inputs.map((input) => (input.kind === "literal" ? literalLazy(input, isTyped) : get(input))),
      (formulas) => `${name}(${formulas.join(";")})`,
    );
  const sizeOf = (input: Value): number => scheduler.lazy(input).formula.length;
  let lazy = attempt((input) => scheduler.lazy(input));
  for (const input of inputs.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    if (lazy) return lazy;
    if (input.kind !== "literal") scheduler.materialise(input);
    lazy = attempt((each) => scheduler.lazy(each));
  }
  return lazy ?? (attempt((input) => scheduler.denseLazy(input)) as Lazy);
}

export function lookupLazy({ inputs, shape }: Value<"lookup">, scheduler: Scheduler): Lazy {
  const { strides, ...place } = scheduler.strided(inputs.table);
  const chosen = { count: entry(inputs.table.shape, -1), step: entry(strides, -1) };
  const table = { ...fromView({ ...place, strides }, shape), leaves: [{ ...place, chosen }] };
  const attempt = (index: Lazy): Lazy | undefined =>
    combine([table, index], ([operand, position]) => `${operand}[${position}]`);
  return (
    attempt(scheduler.lazy(inputs.index)) ?? (attempt(scheduler.denseLazy(inputs.index)) as Lazy)
  );
}

/** Whether a formula that several kernels use should be computed once. */
export function isWorthStoring({ shape, isConstant }: Value, lazy: Lazy): boolean {
  const readsLittle =
    !lazy.leaves.some((leaf) => leaf.storage) || (product(shape) === 1 && !isConstant);
  return !storageOf(lazy) && !(readsLittle && isCheap(lazy));
}
