import { growPortfolio, type PortfolioStep, worthwhileSteps } from "@kernelpick/decision-tree";
import type { SelectorDevice, SelectorKernel } from "../selector.js";
import { onAnyOf } from "./applicability.js";
import { examplesOf, isUseful } from "./costs.js";
import { type DescribedTable, isVendorAlgorithm } from "./timing-table.js";
import { crossings } from "./variations.js";

/** The kernels that the learner is given. */
export interface Candidates {
  /** The most useful first, as far as the timings tell. */
  readonly kernels: readonly SelectorKernel[];
  /** Those that are expected to be chosen, each as often. */
  readonly favourites?: readonly SelectorKernel[];
  /** If present, the learner is to keep no more than this many of them. */
  readonly mostKept?: number;
  /** The efficiency of a perfect choice among the first 1, 2, … kernels. */
  readonly curve: readonly number[];
}

/** Unless told otherwise, a tree keeps no more kernels than this. */
const usual = { byTimings: 96, byEstimates: 160 };
/** The untuned choices of this many expected problems, and as many others, are candidates too. */
const untunedProblems = 300;

/** A portfolio must serve each device, with the kernels that it can run. */
function measuredPortfolio(
  table: DescribedTable,
  kernels: readonly SelectorKernel[],
  devices: readonly SelectorDevice[],
): PortfolioStep[] {
  const examples = devices.flatMap((device) =>
    examplesOf(table, kernels, table.columns ? undefined : onAnyOf([device], kernels)),
  );
  return examples.some(isUseful) ? growPortfolio(examples) : [];
}

/** Layouts and alignments are compiled in, so the timed kernels leave gaps that these fill. */
function untunedChoices(table: DescribedTable, effort: number): SelectorKernel[] {
  const { expected = [], untunedChoice } = table;
  const count = Math.ceil(untunedProblems * Math.sqrt(effort));
  const problems = [...expected.slice(0, count), ...crossings(table, count)];
  return problems.flatMap((problem) => untunedChoice?.(problem) ?? []);
}

/** With estimates the learner can judge every kernel; without, it gets those that the timings favour. */
export function candidatesOf(
  table: DescribedTable,
  devices: readonly SelectorDevice[],
  { maxKernels, effort = 1 }: { readonly maxKernels?: number; readonly effort?: number },
): Candidates {
  const own = table.kernels.filter((kernel) => !isVendorAlgorithm(kernel));
  const steps = measuredPortfolio(table, own, devices);
  const curve = steps.map(({ efficiency }) => efficiency);
  const useful = steps.map(({ choice }) => own[choice] as SelectorKernel);
  if (table.estimateMicros && devices.length === 1 && useful.length > 0) {
    const untuned = untunedChoices(table, effort);
    const all = [...useful, ...own, ...untuned];
    const kernels = [...new Map(all.map((kernel) => [kernel.name, kernel])).values()];
    return {
      kernels,
      favourites: [...useful, ...untuned],
      mostKept: maxKernels ?? usual.byEstimates,
      curve,
    };
  }
  const count = maxKernels ?? worthwhileSteps(steps, usual.byTimings).length;
  // Nothing says where a matrix's kernels apply, so any of them may be the only one that does.
  const rest = table.columns && maxKernels === undefined ? own : [];
  return { kernels: [...new Set([...useful.slice(0, count), ...rest])], curve };
}
