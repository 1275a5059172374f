/* From a graph of values to a plan. */
import type { Numbering } from "../graph/numbering.js";
import { inOrder } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";
import type { Plan, PlanTensor } from "../plan.js";
import { attentionLazy } from "./attention.js";
import { findCaches } from "./caches.js";
import { convolutionLazy } from "./convolution.js";
import {
  applyLazy,
  expandLazy,
  isWorthStoring,
  literalLazy,
  lookupLazy,
  relabelLazy,
  sliceLazy,
  transposeLazy,
} from "./formulas.js";
import { denseView, fromView, type Lazy } from "./lazy.js";
import { concatLazy, padLazy, reduceLazy, scatterLazy } from "./movement.js";
import { blockMatmulLazy, integerMatmulLazy, matmulLazy } from "./products.js";
import { normLazy, softmaxLazy } from "./rows.js";
import { Scheduler } from "./scheduler.js";
import { sharedFormulas } from "./shared.js";

function evaluate(value: Value, scheduler: Scheduler): Lazy {
  const { shape } = value;
  if (shape.includes(0)) return fromView(denseView(scheduler.allocate(value, "empty"), [0]), [0]);
  switch (value.kind) {
    case "stored":
      return fromView(scheduler.places.get(value) ?? denseView(value.storage, shape), shape);
    case "literal":
      return literalLazy(value);
    case "index":
      return fromView({ offset: 0, strides: [1] }, shape);
    case "reshape":
      return scheduler.lazy(value.inputs.x);
    case "relabel":
      return relabelLazy(value, scheduler);
    case "expand":
      return expandLazy(value, scheduler);
    case "transpose":
      return transposeLazy(value, scheduler);
    case "slice":
      return sliceLazy(value, scheduler);
    case "apply":
      return applyLazy(value, scheduler);
    case "lookup":
      return lookupLazy(value, scheduler);
    case "concat":
      return concatLazy(value, scheduler);
    case "pad":
      return padLazy(value, scheduler);
    case "reduce":
      return reduceLazy(value, scheduler);
    case "scatter":
      return scatterLazy(value, scheduler);
    case "matmul":
      return matmulLazy(value, scheduler);
    case "blockMatmul":
      return blockMatmulLazy(value, scheduler);
    case "integerMatmul":
      return integerMatmulLazy(value, scheduler);
    case "conv":
      return convolutionLazy(value, scheduler);
    case "attention":
      return attentionLazy(value, scheduler);
    case "norm":
      return normLazy(value, scheduler);
    case "softmax":
      return softmaxLazy(value, scheduler);
    case "call":
      return scheduler.call(value, value.op, value.fields, value.inputs, value.results);
    case "second":
      scheduler.lazy(value.inputs.x);
      return scheduler.seconds.get(value.inputs.x) as Lazy;
  }
}

export function schedule(outputs: ReadonlyMap<string, Value>, constants: Numbering): Plan {
  const order = inOrder([...outputs.values()]);
  const shared = sharedFormulas(order, [...outputs.values()]);
  const scheduler = new Scheduler(evaluate, constants);
  const { caches, places } = findCaches(outputs);
  for (const [value, view] of places) scheduler.places.set(value, view);
  // What an append extends is already in place.
  const skipped = new Set(
    [...places.keys()].map((value) => value.kind === "scatter" && value.inputs.x),
  );
  for (const value of order) {
    if (skipped.has(value)) continue;
    const lazy = scheduler.lazy(value);
    if (shared.has(value) && isWorthStoring(value, lazy)) scheduler.materialise(value);
  }
  const cached = new Map(
    caches.flatMap(({ past, present }) => [past, present].map((end) => [end.name, end])),
  );
  const inputs = new Map<string, PlanTensor>();
  for (const value of order) {
    const source = value.kind === "stored" ? value.storage.source : undefined;
    if (value.kind !== "stored" || source?.kind !== "input") continue;
    const { name } = source;
    inputs.set(name, cached.get(name) ?? { name, shape: value.shape, storage: value.storage });
  }
  const results = [...outputs].map(
    ([name, value]) =>
      cached.get(name) ?? { name, shape: value.shape, storage: scheduler.exact(value) },
  );
  return { inputs: [...inputs.values()], steps: scheduler.steps, outputs: results, caches };
}
