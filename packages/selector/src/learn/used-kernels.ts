// Types, layouts and alignments multiply a tree's kernels, and an export holds the source of each.
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import { leafOf } from "../feature.js";
import type { TreeLibrary } from "../library.js";
import type { SelectorKernel } from "../selector.js";
import { onAnyOf } from "./applicability.js";
import type { TimingTable } from "./timing-table.js";

/** The commonest answers are kept, and then those that would be missed most. */
const mostKernels = { common: 96, missed: 96 };
/** What a problem is taken to cost when none of the tree's kernels runs it. */
const unservedMicros = 1e9;

/** A tree whose leaves name kernels by their position in `kernels`. */
export interface Ranked {
  readonly library: TreeLibrary;
  readonly kernels: readonly SelectorKernel[];
}

interface Question {
  readonly problem: Problem;
  readonly leaf: number;
  readonly answer: number | undefined;
  runs(kernel: number): boolean;
}

/** The tree with only the kernels that it gives for the `vital` problems, and the best of the others'. */
export function withUsedKernels(
  { library, kernels }: Ranked,
  { device, estimateMicros }: TimingTable,
  { vital, others }: Readonly<Record<"vital" | "others", readonly Problem[]>>,
): Ranked {
  const { leaves } = library;
  const applies = onAnyOf([device], kernels);
  const questions = [...vital, ...others].map((problem): Question => {
    const [leaf, runs] = [leafOf(library, problem), applies(problem)];
    return { problem, leaf, runs, answer: leaves[leaf]?.find(runs) };
  });
  const byUse = [...groupBy(questions, ({ answer }) => answer)].sort(
    ([, first], [, second]) => second.length - first.length,
  );
  const common = new Set([
    ...byUse.slice(0, mostKernels.common).map(([position]) => position),
    ...questions.slice(0, vital.length).map(({ answer }) => answer),
  ]);

  function lossWithout({ problem, leaf, runs, answer }: Question): number {
    const microsOf = (at: number | undefined): number =>
      at === undefined
        ? unservedMicros
        : estimateMicros?.(kernels[at] as SelectorKernel, problem) || 1;
    const substitute = leaves[leaf]?.find((at) => common.has(at) && runs(at));
    return Math.log(microsOf(substitute) / microsOf(answer));
  }
  const missed = byUse
    .filter(([position]) => !common.has(position))
    .map(([position, own]) => ({
      position,
      loss: own.reduce((sum, of) => sum + lossWithout(of), 0),
    }))
    .sort((first, second) => second.loss - first.loss)
    .slice(0, mostKernels.missed);
  const used = new Set([...common, ...missed.map(({ position }) => position)]);

  const kept = [...kernels.keys()].filter((at) => used.has(at));
  const places = new Map(kept.map((at, place) => [at, place]));
  const byLeaf = groupBy(questions, ({ leaf }) => leaf);
  // A general kernel must not lead a leaf merely because its configuration's special one is gone.
  const reordered = leaves.map((ranking, leaf) => {
    const answers = new Set(byLeaf.get(leaf)?.map(({ answer }) => answer));
    const answersFirst = new Set([...ranking.filter((at) => answers.has(at)), ...ranking]);
    return [...answersFirst].flatMap((at) => places.get(at) ?? []);
  });
  return {
    library: { ...library, leaves: reordered },
    kernels: kept.map((at) => kernels[at] as SelectorKernel),
  };
}
