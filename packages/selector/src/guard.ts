// On a GPU, a kernel's time jumps with each tile and wave. A family's estimates follow those jumps,
// and a tree of a few hundred leaves cannot, so a caller that has the family lets them check the tree.
import type { Problem } from "@kernelpick/problem-key";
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
 * @internal {@link select}, except that a tree's answer must be estimated within the selector's
 * leeway of the untuned choice, which otherwise takes its place.
 */
export function selectGuarded(
  selector: Selector,
  problem: Problem,
  guard: Guard,
  options: SelectOptions = {},
): Selection {
  const selection = select(selector, problem, options);
  const leeway = selector.leeways?.[problem.op];
  const untuned = leeway && selection.via === "tree" && guard.untuned();
  if (!untuned) return selection;
  const bar = leeway * (guard.estimateMicros(untuned) ?? Infinity);
  const passes = (kernel: SelectorKernel): boolean =>
    (kernel.vendor || kernel.name === untuned.name || (guard.estimateMicros(kernel) ?? 0) <= bar) &&
    options.accept?.(kernel) !== false;
  if (passes(selection.kernel as SelectorKernel)) return selection;

  const { ranking } = select(selector, problem, { device: options.device, top: mostVetted });
  const kernel = [...ranking, untuned].find(passes);
  if (!kernel) return selection;
  return {
    ...selection,
    kernel,
    ranking: [...new Set([kernel, ...selection.ranking])].slice(0, options.top ?? 1),
    steps: selection.steps?.concat({
      depth: 0,
      text: `it is estimated to be slow here, so ${kernel.name}`,
    }),
  };
}
