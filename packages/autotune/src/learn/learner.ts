import type { Trial } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import {
  type LearnOptions,
  type LearntSelector,
  learnSelector,
  type TimingTable,
} from "@kernelpick/selector";
import type { Setting } from "../kernel-space.js";
import { learning } from "../policy.js";
import { withCorrections } from "./corrections.js";
import { withDistilledTrees } from "./distil.js";
import type { ShapeSampler } from "./shape-sampler.js";
import { rowsIn, tablesOf } from "./timing-tables.js";

/** What a selector is wanted for. */
export interface LearnerOptions extends Pick<LearnOptions, "maxKernels" | "seed"> {
  readonly budgetSeconds: number;
  readonly tasks: readonly {
    readonly key: string;
    readonly problem: Problem;
    readonly count: number;
    readonly bestMicros: number | undefined;
  }[];
  readonly sampler: ShapeSampler;
}

/** Learns selectors from a run's trials so far, for shapes like those it samples, and those it missed. */
export class Learner {
  /** A quick selector from the trials before any sampling. */
  readonly draft: LearntSelector;
  /** Untimed problems that the selector will be asked about. */
  readonly expected: readonly Problem[];
  readonly #setting: Setting;
  readonly #trials: readonly Trial[];
  readonly #options: LearnerOptions;
  readonly #effort: number;
  readonly #draftEffort: number;
  readonly #draftMilliseconds: number;

  /** `trials` goes on growing, and each selector is learnt from what it then holds. */
  constructor(setting: Setting, trials: readonly Trial[], options: LearnerOptions) {
    const { budgetSeconds, tasks, sampler } = options;
    const { problems, budgetShare } = learning.expected;
    this.#setting = setting;
    this.#trials = trials;
    this.#options = options;
    this.#effort = Math.min(learning.mostEffort, budgetSeconds / learning.secondsPerEffort);
    this.#draftEffort = Math.max(learning.leastEffort, learning.draftShare * this.#effort);
    this.expected = [
      ...sampler.drawMany(this.#effort * problems, 1000 * budgetShare * budgetSeconds),
      ...tasks.flatMap(({ problem, bestMicros }) => (bestMicros === undefined ? problem : [])),
    ];
    const start = performance.now();
    this.draft = this.#learn(this.#tables(), this.#draftEffort);
    this.#draftMilliseconds = performance.now() - start;
  }

  /** The best selector that can be learnt in some time, which may be only the draft. */
  within(milliseconds: number): LearntSelector {
    const wanted = Math.max(this.#effort, this.#draftEffort);
    const end = performance.now() + milliseconds;
    const tables = this.#tables();
    // A limit on kernels is one on what has to be compiled, and corrections name further ones.
    const guarded = tables.filter(({ leeway }) => leeway && this.#options.maxKernels === undefined);
    // The guarded trees are about to be replaced, so their share of the time is kept for that.
    const share = 1 - rowsIn(guarded) / rowsIn(tables);
    const drafts = (share * milliseconds) / (learning.growth * this.#draftMilliseconds);
    const effort = Math.min(wanted, this.#draftEffort * drafts ** (1 / learning.timePower));
    const learnt = effort >= this.#draftEffort ? this.#learn(tables, effort) : this.draft;
    const corrected = withCorrections(learnt.selector, guarded, this.#setting);
    // A starved tree is far worse than none, so it takes time from validation if it must.
    const least = learning.leastDistillingShare * (1 - share) * milliseconds;
    const allowance = { effort: wanted, end: Math.max(end, performance.now() + least) };
    const { sampler } = this.#options;
    const selector = withDistilledTrees(corrected, guarded, this.#setting, sampler, allowance);
    return { ...learnt, selector };
  }

  #learn(tables: readonly TimingTable[], effort: number): LearntSelector {
    const { maxKernels, seed } = this.#options;
    return learnSelector(tables, { maxKernels, seed, effort });
  }

  #tables(): TimingTable[] {
    const { tasks } = this.#options;
    const counts = new Map(tasks.map(({ key, count }) => [key, count]));
    // A sampled shape has no calls of its own, so it counts as much as a typical problem.
    const typical = [...counts.values()].sort((a, b) => a - b)[counts.size >> 1] || 1;
    const weights = new Map(
      this.#trials.map(({ problem }) => [problem, counts.get(problem) ?? typical]),
    );
    return tablesOf(this.#trials, this.#setting.catalog, weights).map((table) => ({
      ...table,
      expected: this.expected.filter(({ op }) => op === table.op),
    }));
  }
}
