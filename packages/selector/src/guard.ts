// On a GPU, a kernel's time jumps with each tile and wave. A family's estimates follow those jumps
// more closely than a tree can, so a caller that has the family lets them have the last word.
import type { Problem } from "@kernelpick/problem-key";
import { adapted } from "./adapt.js";
import { leafOf } from "./feature.js";
import { select } from "./select.js";
import type { Selection, SelectOptions } from "./selection.js";
import type { Selector, SelectorKernel } from "./selector.js";

/** @internal What a family says of one problem on one device. */
export interface Guard {
  untuned(): SelectorKernel | undefined;
  estimateMicros(kernel: SelectorKernel): number | undefined;
}

/** Further down a leaf's ranking, the untuned choice is the better guess. */
const mostVetted = 24;

/**
 * @internal {@link select}, except that the answer of a tree or a fallback must be estimated within
 * the selector's leeway of the untuned choice, which otherwise takes its place. A tree with
 * corrections offers their kernels instead, in the order of the corrected estimates.
 */
export function selectGuarded(
  selector: Selector,
  problem: Problem,
  guard: Guard,
  options: SelectOptions = {},
): Selection {
  const { device = selector.devices[0], accept, top = 1 } = options;
  const selection = select(selector, problem, options);
  const { kernel: answer, via, corrections } = selection;
  const leeway = selector.leeways?.[problem.op];
  const isGuess = (via === "tree" || via === "fallback") && !answer?.vendor;
  const untuned = leeway && isGuess && guard.untuned();
  if (!untuned) return selection;

  const factors = new Map<string, number>();
  const costOf = (kernel: SelectorKernel): number =>
    (guard.estimateMicros(kernel.vendor ? untuned : kernel) ?? 0) * (factors.get(kernel.name) ?? 1);
  const corrected = corrections?.leaves[leafOf(corrections, problem)]?.flatMap(
    ([position, factor]) => {
      const kernel = adapted(selector.kernels[position] as SelectorKernel, { device, ...problem });
      if (kernel && !factors.has(kernel.name)) factors.set(kernel.name, factor);
      return kernel ? { kernel, cost: costOf(kernel) } : [];
    },
  );
  const bar = leeway * costOf(untuned);
  const passes = (kernel: SelectorKernel): boolean =>
    accept?.(kernel) !== false && (kernel === untuned || costOf(kernel) <= bar);
  if (!corrected && passes(answer as SelectorKernel)) return selection;

  const contenders =
    corrected?.sort((first, second) => first.cost - second.cost).map(({ kernel }) => kernel) ??
    select(selector, problem, { device, top: mostVetted }).ranking;
  const kernel = [...contenders, untuned].find(passes);
  if (!kernel || kernel.name === answer?.name) return selection;
  return {
    ...selection,
    kernel,
    ranking: [kernel, ...selection.ranking.filter(({ name }) => name !== kernel.name)].slice(
      0,
      top,
    ),
    steps: selection.steps?.concat({ depth: 0, text: `The estimates favour ${kernel.name}.` }),
  };
}
