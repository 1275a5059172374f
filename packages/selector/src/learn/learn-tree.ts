import { type RankingTree, type Situation, trainTree } from "@kernelpick/decision-tree";
import { evaluateExpression } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { TreeLibrary } from "../library.js";
import type { SelectorDevice, SelectorKernel } from "../selector.js";
import { onAnyOf } from "./applicability.js";
import { candidatesOf } from "./candidates.js";
import { Configurations } from "./configurations.js";
import { examplesOf, isUseful } from "./costs.js";
import { deriveFeatures } from "./features.js";
import { describeKernels } from "./kernel-traits.js";
import type { DescribedTable, TimingRow, TimingTable } from "./timing-table.js";
import { drawProblem, nearRowFinder } from "./variations.js";
import { waveRatios } from "./wave-ratios.js";

/** Limits on what is learnt. Each holds for one operation on one device, or group of devices. */
export interface LearnOptions {
  /** The most leaves in a tree; 256 by default. */
  readonly maxLeaves?: number;
  /** The most kernels to keep, besides the last resorts. */
  readonly maxKernels?: number;
  /** Scales the time that learning takes: 1 by default, and about 0.2 for a quick, slightly worse tree. */
  readonly effort?: number;
  /** The same seed and timings give the same selector. */
  readonly seed?: number;
  /** @internal */
  readonly refine?: RefineTree;
}

/** @internal Has the last word on each tree that serves one device. `learn` gives the usual one. */
export type RefineTree = (table: TimingTable, learn: () => LearntTree) => LearntTree;

/** @internal A tree whose leaves name kernels by their position in `kernels`. */
export interface LearntTree {
  readonly library: TreeLibrary;
  readonly kernels: readonly SelectorKernel[];
  readonly heldOutEfficiency: number | null;
  /** The efficiency of a perfect choice among the first 1, 2, … kernels. */
  readonly portfolio: readonly number[];
  doubt(problem: Problem): number;
}

/** Stands for the estimate of a kernel that has none. */
const unknownMicros = 1e9;

/** A tree that lists only the features that it compares, and numbers the kept kernels from 0. */
function libraryOf(
  { splits, leaves }: RankingTree,
  features: readonly string[],
  kept: readonly number[],
): TreeLibrary {
  const used = [...new Set(splits.map(({ feature }) => feature))].sort((a, b) => a - b);
  return {
    kind: "tree",
    features: features.filter((_, at) => used.includes(at)),
    splits: splits.map((split) => ({ ...split, feature: used.indexOf(split.feature) })),
    leaves: leaves.map((leaf) => leaf.map((choice) => kept.indexOf(choice))),
  };
}

/** Picks a portfolio for one table, and learns a tree that ranks it. */
export function learnTree(
  table: DescribedTable,
  options: LearnOptions,
  devices: readonly SelectorDevice[] = [table.device],
): LearntTree {
  const { specialiser } = table;
  // A limit on kernels is one on what has to be compiled, which configurations would multiply.
  if (!specialiser || devices.length > 1 || options.maxKernels !== undefined) {
    return rankKernels(table, options, devices);
  }
  const configurations = new Configurations(table, specialiser);
  const tree = rankKernels(configurations.table, options, devices);
  return { ...tree, ...configurations.expand(tree) };
}

function rankKernels(
  table: DescribedTable,
  { maxLeaves, maxKernels, effort, seed }: LearnOptions,
  devices: readonly SelectorDevice[],
): LearntTree {
  const { estimateMicros } = table;
  const {
    kernels,
    favourites = [],
    mostKept,
    curve,
  } = candidatesOf(table, devices, { maxKernels, effort });
  const applies = table.columns ? undefined : onAnyOf(devices, kernels);
  const plain = deriveFeatures(table, kernels);
  const ratios = waveRatios(table, favourites);
  const features = [...plain, ...ratios.features];
  const problems = new WeakMap<readonly number[], Problem>();
  const keyOf = (problem: Problem): number[] => {
    const key = plain.map((feature) => Number(evaluateExpression(feature, problem)));
    key.push(...ratios.valuesOn(problem));
    problems.set(key, problem);
    return key;
  };
  const examples = examplesOf(table, kernels, applies).map((example, at) => ({
    ...example,
    key: keyOf((table.rows[at] as TimingRow).problem),
  }));
  const situationOf = (
    problem: Problem,
    among: Iterable<number>,
    nearRow: () => number,
  ): Situation => {
    // In a matrix, the kernels that apply to a new problem are taken to be those of a row near it.
    const costs = applies ? undefined : examples[nearRow()]?.costs;
    const canRun = applies?.(problem) ?? ((at: number): boolean => costs?.[at] !== Infinity);
    return { key: keyOf(problem), choices: [...among].filter(canRun) };
  };
  const nearRow = nearRowFinder(table);
  const trained = examples.some(isUseful)
    ? trainTree(examples, {
        maxLeaves,
        maxChoices: mostKept,
        effort,
        seed,
        describeChoice: describeKernels(kernels, table),
        estimateCost:
          estimateMicros &&
          ((key, choice) =>
            estimateMicros(kernels[choice] as SelectorKernel, problems.get(key) as Problem) ||
            unknownMicros),
        vary: (row, random, offered) => {
          const problem = drawProblem(table, row, random);
          return problem && situationOf(problem, offered, () => nearRow(problem, row, random));
        },
      })
    : undefined;
  const kept = trained?.portfolio?.map(({ choice }) => choice) ?? [...kernels.keys()];
  return {
    library: libraryOf(trained?.tree ?? { splits: [], leaves: [kept] }, features, kept),
    kernels: kept.map((at) => kernels[at] as SelectorKernel),
    heldOutEfficiency: trained?.heldOutEfficiency ?? null,
    portfolio: trained?.portfolio?.map(({ efficiency }) => efficiency) ?? curve,
    doubt: (problem) => trained?.doubt(situationOf(problem, kept, () => -1)) ?? 1,
  };
}
