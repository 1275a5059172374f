// On a GPU, a kernel's time jumps with each tile and wave. A family's estimates follow those jumps
// more closely than a tree can, so a caller that has the family lets them have the last word.
import type { Problem } from "@kernelpick/problem-key";
import { adapted } from "./adapt.js";
import { select } from "./select.js";
import type { Selection, SelectOptions } from "./selection.js";
import type { Selector, SelectorDevice, SelectorKernel } from "./selector.js";

/** @internal What a family says of one problem on one device. */
export interface Guard {
  untuned(): SelectorKernel | undefined;
  estimateMicros(kernel: SelectorKernel): number | undefined;
}

/**
 * @internal {@link select}, except that a kernel of ours from a tree or a fallback must be estimated
 * within the selector's leeway of the untuned choice, which otherwise takes its place. A tree with
 * corrections offers their kernels instead, in the order of the corrected estimates.
 */
export function selectGuarded(
  selector: Selector,
  problem: Problem,
  guard: Guard,
  options: SelectOptions & { readonly device: SelectorDevice },
): Omit<Selection, "ranking"> {
  const { device, accept } = options;
  const selection = select(selector, problem, options);
  const { via, corrections } = selection;
  const leeway = selector.leeways?.[problem.op];
  const untuned = leeway && (via === "tree" || via === "fallback") && guard.untuned();
  if (!untuned) return selection;

  const costs = new Map<string, number>();
  const costOf = (kernel: SelectorKernel, factor: number = 1): number => {
    const estimated = kernel.vendor ? untuned : kernel;
    const cost = costs.get(kernel.name) ?? factor * (guard.estimateMicros(estimated) ?? 0);
    costs.set(kernel.name, cost);
    return cost;
  };
  // Estimates cost less than predicates, so those are asked only of the kernels that would win.
  const contenders = corrections?.flatMap(([position, factor]) => {
    const listed = selector.kernels[position] as SelectorKernel;
    return costOf(listed, factor) ? listed : [];
  });
  const isAccepted = (kernel?: SelectorKernel | null): boolean =>
    !!kernel && accept?.(kernel) !== false;
  const wins = (kernel: SelectorKernel): boolean =>
    kernel.vendor || costOf(kernel) <= leeway * costOf(untuned);
  const winners = contenders
    ?.filter(wins)
    .sort((a, b) => costOf(a) - costOf(b))
    .map((listed) => adapted(listed, { device, ...problem })) ?? [
    select(selector, problem, { device, accept: (of) => isAccepted(of) && wins(of) }).kernel,
  ];
  const kernel = [...winners, untuned].find(isAccepted);
  if (!kernel) return selection;
  const steps = selection.steps?.concat({ depth: 0, text: `The estimates choose ${kernel.name}.` });
  return { via, kernel, steps };
}
