import { type Example, growPortfolio, type Situation, trainTree } from "@kernelpick/decision-tree";
import { evaluateExpression } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { TreeLibrary } from "../library.js";
import type { SelectorDevice, SelectorKernel } from "../selector.js";
import { cheapest, examplesOf, isUseful, onAnyOf } from "./costs.js";
import { estimatedRegrets } from "./estimates.js";
import { deriveFeatures } from "./features.js";
import { describeKernels } from "./kernel-traits.js";
import type { TimingTable } from "./timing-table.js";
import { nearRowFinder, varyProblem } from "./variations.js";

/** Limits on what is learnt. Each holds for one operation on one device, or group of devices. */
export interface LearnOptions {
  /** The most leaves in a tree; 256 by default. */
  readonly maxLeaves?: number;
  /** The most kernels to keep, besides the last resorts. */
  readonly maxKernels?: number;
  /** The same seed and timings give the same selector. */
  readonly seed?: number;
}

/** A tree whose leaves name kernels by their position in `kernels`. */
export interface LearntTree {
  readonly library: TreeLibrary;
  readonly kernels: readonly SelectorKernel[];
  readonly heldOutEfficiency: number | null;
  /** The efficiency of a perfect choice among the first 1, 2, … kernels. */
  readonly portfolio: readonly number[];
  doubt(problem: Problem): number;
}

/** Unless told otherwise, a tree keeps no more kernels than this, and none that gains less. */
const usual = { maxKernels: 96, leastGain: 1e-4 };

/** A tuning run learns again and again within its budget, where a matrix is learnt once. */
const tuningEffort = 0.35;

/** The positions of the kernels that a tree may rank, the most useful first. */
function choosePortfolio(
  table: TimingTable,
  examples: readonly Example[],
  kernels: readonly SelectorKernel[],
  maxKernels: number | undefined,
): { kept: number[]; curve: number[] } {
  const steps = examples.some(isUseful) ? growPortfolio(examples) : [];
  const curve = steps.map(({ efficiency }) => efficiency);
  const isWorthwhile = (efficiency: number, at: number): boolean =>
    efficiency - (curve[at - 1] ?? 0) >= usual.leastGain;
  const count = maxKernels ?? Math.min(usual.maxKernels, curve.findLastIndex(isWorthwhile) + 1);
  const chosen = steps.slice(0, count).map(({ choice }) => choice);
  // Nothing says where a matrix's kernels apply, so any of them may be the only one that does.
  const rest = table.columns && maxKernels === undefined ? kernels.keys() : [];
  return { kept: [...new Set([...chosen, ...rest])], curve };
}

function withUsedFeatures(tree: TreeLibrary): TreeLibrary {
  const used = [...new Set(tree.splits.map(({ feature }) => feature))].sort((a, b) => a - b);
  return {
    ...tree,
    features: tree.features.filter((_, at) => used.includes(at)),
    splits: tree.splits.map((split) => ({ ...split, feature: used.indexOf(split.feature) })),
  };
}

/** Picks a portfolio for one table, and learns a tree that ranks it. */
export function learnTree(
  table: TimingTable,
  options: LearnOptions,
  devices: readonly SelectorDevice[] = [table.device],
): LearntTree {
  const applies = table.columns ? undefined : onAnyOf(devices);
  const own = table.kernels.filter((kernel) => !kernel.vendor);
  const everything = examplesOf(table, own, applies);
  // A portfolio must serve each device, with the kernels that it can run.
  const demands =
    devices.length > 1
      ? devices.flatMap((device) => examplesOf(table, own, onAnyOf([device])))
      : everything;
  const { kept, curve } = choosePortfolio(table, demands, own, options.maxKernels);
  const kernels = kept.map((at) => own[at] as SelectorKernel);
  const features = deriveFeatures(table, kernels);
  const estimates = new WeakMap<readonly number[], Map<number, number>>();
  const situationOf = (problem: Problem, canRun: readonly boolean[] | undefined): Situation => {
    const key = features.map((feature) => Number(evaluateExpression(feature, problem)));
    const choices = [...kernels.keys()].filter((at) => canRun?.[at] ?? true);
    if (table.estimateMicros)
      estimates.set(key, estimatedRegrets(table, kernels, problem, choices));
    return { key, choices };
  };
  const examples = everything.map((example, at) => {
    const costs = kept.map((choice) => example.costs[choice] as number);
    const canRun = costs.map((cost) => cost !== Infinity);
    const { key } = situationOf(table.rows[at]?.problem as Problem, canRun);
    return { ...example, key, costs, bestCost: cheapest(example.costs) };
  });
  const unseen = (problem: Problem, row: () => number): Situation =>
    situationOf(
      problem,
      applies?.(problem, kernels) ?? examples[row()]?.costs.map(Number.isFinite),
    );
  const traitsOf = describeKernels(kernels, table);
  const nearRow = nearRowFinder(table);
  const trained = examples.some(isUseful)
    ? trainTree(examples, {
        maxLeaves: options.maxLeaves,
        seed: options.seed,
        effort: table.columns ? 1 : tuningEffort,
        describeChoice: table.estimateMicros
          ? (key, choice) => [...traitsOf(key, choice), estimates.get(key)?.get(choice) ?? 0]
          : traitsOf,
        vary: (row, random) => {
          const problem = varyProblem(table.rows[row]?.problem as Problem, table, random);
          return problem && unseen(problem, () => nearRow(problem, row, random));
        },
      })
    : undefined;
  const tree = trained?.tree ?? { splits: [], leaves: [[...kernels.keys()]] };
  return {
    library: withUsedFeatures({ kind: "tree", features, ...tree }),
    kernels,
    heldOutEfficiency: trained?.heldOutEfficiency ?? null,
    portfolio: curve,
    doubt: (problem) => trained?.doubt(unseen(problem, () => -1)) ?? 1,
  };
}
