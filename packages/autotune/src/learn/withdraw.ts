/** What validation changes in a selector: it takes back the answers that lost. */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import {
  type Correction,
  leafOf,
  type Selector,
  type SelectorKernel,
  type TreeLibrary,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import { KernelSpace, type Setting } from "../kernel-space.js";
import { learning } from "../policy.js";
import { editTrees } from "./edit-trees.js";
import { FamilySpecialiser } from "./specialiser.js";
import { isLibrary } from "./vendor-library.js";

/** An answer's rivals' times over its own. */
export interface Gains {
  /** Over the untuned choice; 0 if the answer failed. */
  readonly gain: number;
  /** Over the vendor's first choice, if that ran. */
  readonly peerGain?: number;
}

/** How a tree's own answer did on one fresh shape. */
export interface Contest extends Gains {
  readonly space: KernelSpace;
  /** How the answer did that the estimates chose. */
  readonly guarded: Gains & { readonly kernel: string };
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * Where a leaf lost, puts first what it lost to: the vendor's library if that may win, or else the
 * untuned choices of such problems as `expected` has there. Where a corrected estimate lost, its
 * kernel leaves that region.
 */
export function withdrawLosers(
  given: Selector,
  contests: readonly Contest[],
  expected: readonly Problem[],
  setting: Setting,
): { selector: Selector; withdrawn: number } {
  let withdrawn = 0;

  function replacementFor(own: readonly Contest[], neighbours: () => Problem[]): SelectorKernel[] {
    const op = own[0]?.space.problem.op;
    const peerGains = setting.vendorMayWin ? own.flatMap(({ peerGain }) => peerGain ?? []) : [];
    const library = given.kernels.find((kernel) => kernel.family === op && isLibrary(kernel));
    const gains = library && peerGains.length > 0 ? peerGains : own.map(({ gain }) => gain);
    if (!hasLost(gains)) return [];
    if (library && gains === peerGains) return [library];
    const spaces = neighbours().map((problem) => new KernelSpace(problem, setting));
    return untunedRanking([...own.map(({ space }) => space), ...spaces], setting);
  }

  const selector = editTrees(given, (tree, op, enlist) => {
    const own = contests.filter(({ space }) => space.problem.op === op);
    const byLeaf = groupBy(own, ({ space }) => leafOf(tree, space.problem));
    let around: Map<number, Problem[]> | undefined;
    const leaves = tree.leaves.map((ranking, leaf) => {
      const neighbours = (): Problem[] => {
        around ??= groupBy(
          expected.filter((problem) => problem.op === op),
          (problem) => leafOf(tree, problem),
        );
        return around.get(leaf)?.slice(0, learning.witnessesPerKind) ?? [];
      };
      const met = byLeaf.get(leaf);
      const first = (met ? replacementFor(met, neighbours) : []).map(enlist);
      withdrawn += Number(first.length > 0);
      return [...new Set([...first, ...ranking])];
    });
    return withoutLosers({ ...tree, leaves }, own, given.kernels, setting);
  });
  return { selector, withdrawn };
}

function hasLost(gains: readonly number[]): boolean {
  return geometricMean(gains) < learning.withdrawnBelow;
}

function withoutLosers(
  tree: TreeLibrary,
  contests: readonly Contest[],
  kernels: readonly SelectorKernel[],
  { vendorMayWin }: Setting,
): TreeLibrary {
  const { corrections } = tree;
  if (!corrections) return tree;
  const regions = { ...tree, splits: corrections.splits };
  const byRegion = groupBy(contests, ({ space }) => leafOf(regions, space.problem));
  const leaves = corrections.leaves.map((region, at) => {
    const byAnswer = groupBy(byRegion.get(at) ?? [], ({ guarded }) => guarded.kernel);
    return region.flatMap(([position, factor]): Correction[] => {
      const met = (byAnswer.get(kernels[position]?.name ?? "") ?? []).map((of) => of.guarded);
      if (hasLost(met.map(({ gain }) => gain))) return [];
      // It may be the untuned choice, which is a candidate whether listed or not.
      const yields = vendorMayWin && hasLost(met.flatMap(({ peerGain }) => peerGain ?? []));
      return [[position, yields ? learning.withdrawnFactor * factor : factor]];
    });
  });
  return { ...tree, corrections: { ...corrections, leaves } };
}

/** The untuned choices of some problems, by their estimates on all those that they can run. */
function untunedRanking(
  spaces: readonly KernelSpace[],
  { device, catalog, admits }: Setting,
): SelectorKernel[] {
  const slowdownOf = (kernel: Kernel): number =>
    geometricMean(
      spaces
        .filter(({ problem }) => holds(kernel.predicate, { ...problem, device }))
        .map((space) => space.slowdownOf(kernel) || 1),
    );
  const ranking = [...new Set(spaces.flatMap(({ untuned }) => untuned ?? []))]
    .map((kernel) => ({ kernel, slowdown: slowdownOf(kernel) }))
    .sort((first, second) => first.slowdown - second.slowdown)
    .map(({ kernel }) => ({ ...identityOf(kernel), predicate: kernel.predicate }));
  const [{ family }] = spaces as [KernelSpace];
  const problems = spaces.map(({ problem }) => problem);
  const mayRun = (kernel: SelectorKernel): boolean =>
    admits(catalog.resolve(family, kernel as KernelChoice));
  return new FamilySpecialiser(family, device, mayRun).adapt(ranking, problems);
}
