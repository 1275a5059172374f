/** What validation changes in a selector: it takes back the leaves that lost, and sets the leeways. */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Kernel } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import {
  type Library,
  leafOf,
  type Selector,
  type SelectorKernel,
  type TreeLibrary,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import { KernelSpace, type Setting } from "../kernel-space.js";
import { guarding, learning } from "../policy.js";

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
  /** Its estimate over the untuned choice's. */
  readonly slowdown: number;
  /** How the answer did that the estimates let through. */
  readonly guarded: Gains;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Widens each leeway as far as the tree's answers beyond it clearly won, as where estimates are poor. */
export function widenLeeways(selector: Selector, contests: readonly Contest[]): Selector {
  if (!selector.leeways) return selector;
  const leeways = Object.entries(selector.leeways).map(([op, given]) => {
    const own = contests.filter(({ space }) => space.problem.op === op);
    const meritOf = (leeway: number): number =>
      own
        .filter(({ slowdown }) => slowdown > given && slowdown <= leeway)
        .map(({ gain, guarded }) => Math.log(gain / guarded.gain))
        .reduce(
          (sum, won) => sum + (won < 0 ? guarding.lossWeight * won : won),
          -guarding.leastEvidence,
        );
    const [best = given] = guarding.wider.toSorted(
      (first, second) => meritOf(second) - meritOf(first),
    );
    return [op, meritOf(best) > 0 ? best : given];
  });
  return { ...selector, leeways: Object.fromEntries(leeways) };
}

/**
 * Where a leaf lost, puts first what it lost to: the vendor's library if that may win, or else the
 * untuned choices of such problems as `expected` has there.
 */
export function withdrawLosers(
  selector: Selector,
  contests: readonly Contest[],
  expected: readonly Problem[],
  setting: Setting,
): { selector: Selector; withdrawn: number } {
  const kernels = [...selector.kernels];
  let withdrawn = 0;

  function replacementFor(own: readonly Contest[], neighbours: () => Problem[]): SelectorKernel[] {
    const op = own[0]?.space.problem.op;
    const peerGains = setting.vendorMayWin ? own.flatMap(({ peerGain }) => peerGain ?? []) : [];
    const library = kernels.find(
      ({ vendor, family, parameters = {} }) =>
        vendor && family === op && Object.keys(parameters).length === 0,
    );
    const gains = library && peerGains.length > 0 ? peerGains : own.map(({ gain }) => gain);
    if (geometricMean(gains) >= learning.withdrawnBelow) return [];
    if (library && gains === peerGains) return [library];
    const spaces = neighbours().map((problem) => new KernelSpace(problem, setting));
    return untunedRanking([...own.map(({ space }) => space), ...spaces], setting);
  }

  function reviewed(library: Library, op: unknown): Library {
    if (library.kind === "rows") {
      return {
        ...library,
        rows: library.rows.map((row) => ({ ...row, library: reviewed(row.library, op) })),
      };
    }
    return library.kind === "tree" ? reviewedTree(library, op) : library;
  }

  function reviewedTree(tree: TreeLibrary, op: unknown): TreeLibrary {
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
      const first = (met ? replacementFor(met, neighbours) : []).map((kernel) => {
        const known = kernels.findIndex(({ name }) => name === kernel.name);
        return known >= 0 ? known : kernels.push(kernel) - 1;
      });
      withdrawn += Number(first.length > 0);
      return [...new Set([...first, ...ranking])];
    });
    return { ...tree, leaves };
  }

  const { library } = selector;
  if (library.kind !== "map") return { selector, withdrawn };
  const entries = library.entries.map(({ value, library }) => ({
    value,
    library: reviewed(library, value),
  }));
  return { selector: { ...selector, kernels, library: { ...library, entries } }, withdrawn };
}

/** The untuned choices of some problems, by their estimates on all those that they can run. */
function untunedRanking(spaces: readonly KernelSpace[], { device }: Setting): SelectorKernel[] {
  const slowdownOf = (kernel: Kernel): number =>
    geometricMean(
      spaces
        .filter(({ problem }) => holds(kernel.predicate, { ...problem, device }))
        .map((space) => space.slowdownOf(kernel) || 1),
    );
  return [...new Set(spaces.flatMap(({ untuned }) => untuned ?? []))]
    .map((kernel) => ({ kernel, slowdown: slowdownOf(kernel) }))
    .sort((first, second) => first.slowdown - second.slowdown)
    .map(({ kernel }) => ({ ...identityOf(kernel), predicate: kernel.predicate }));
}
