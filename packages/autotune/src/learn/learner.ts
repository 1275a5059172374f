import type { Trial } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import {
  type LearnOptions,
  type LearntSelector,
  learnSelector,
  type TimingTable,
} from "@kernelpick/selector";
import type { KernelSpace, Setting } from "../kernel-space.js";
import { learning } from "../policy.js";
import { withCorrections } from "./corrections.js";
import { withDistilledTrees } from "./distil.js";
import { areAllGuarded } from "./guarded.js";
import type { ShapeSampler } from "./shape-sampler.js";
import { thinned } from "./thinned.js";
import { rowsIn, tablesOf } from "./timing-tables.js";

/** What a selector is wanted for. */
export interface LearnerOptions extends Pick<LearnOptions, "maxKernels" | "seed"> {
  readonly budgetSeconds: number;
  readonly tasks: readonly {
    readonly key: string;
    readonly problem: Problem;
    readonly space: KernelSpace;
    readonly count: number;
    readonly bestMicros: number | undefined;
  }[];
  readonly sampler: ShapeSampler;
}

/** Learns selectors from a run's trials so far, for shapes like those it samples, and those it missed. */
export class Learner {
  /** Untimed problems that the selector will be asked about. */
  readonly expected: readonly Problem[];
  readonly #setting: Setting;
  readonly #trials: readonly Trial[];
  readonly #options: LearnerOptions;
  readonly #effort: number;
  readonly #draftEffort: number;
  /**
   * A quick selector from the trials before any sampling, whose time forecasts a better one's. Where
   * corrected estimates will choose every kernel, that time is better spent on timings.
   */
  readonly #draft: { readonly learnt: LearntSelector; readonly milliseconds: number } | undefined;

  /** `trials` goes on growing, and each selector is learnt from what it then holds. */
  constructor(setting: Setting, trials: readonly Trial[], options: LearnerOptions) {
    const { budgetSeconds, tasks, sampler, maxKernels } = options;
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
    if (maxKernels === undefined && areAllGuarded(tasks, setting)) return;
    const start = performance.now();
    const learnt = this.#learn(this.#tables(), this.#draftEffort);
    this.#draft = { learnt, milliseconds: performance.now() - start };
  }

  /** How unsure the draft is of a problem, if there is one. */
  get doubt(): LearntSelector["doubt"] | undefined {
    return this.#draft?.learnt.doubt;
  }

  /** The best selector that can be learnt in some time. Without any, it is a rough one. */
  within(milliseconds: number): LearntSelector {
    const { sampler, maxKernels } = this.#options;
    const effort = milliseconds > 0 ? this.#effort : 0;
    const end = performance.now() + milliseconds;
    const tables = this.#tables();
    // A limit on kernels is one on what has to be compiled, and distilling names further ones.
    const distilled = tables.filter(({ leeway }) => leeway && maxKernels === undefined);
    // Those trees are about to be replaced, so their share of the time is kept for that.
    const share = rowsIn(distilled) / rowsIn(tables);
    const learnt = this.#improved(
      tables.map((table) => (distilled.includes(table) ? thinned(table) : table)),
      (1 - share) * milliseconds,
    );
    const { families } = this.#setting.catalog;
    const corrected = withCorrections(learnt.selector, tables, { families, maxKernels, effort });
    if (milliseconds === 0) return { ...learnt, selector: corrected };
    // A starved tree is far worse than none, so it takes time from validation if it must.
    const least = learning.leastDistillingShare * share * milliseconds;
    const allowance = {
      effort: Math.max(effort, this.#draftEffort),
      end: Math.max(end, performance.now() + least),
    };
    const selector = withDistilledTrees(corrected, distilled, this.#setting, sampler, allowance);
    return { ...learnt, selector };
  }

  #improved(tables: readonly TimingTable[], milliseconds: number): LearntSelector {
    if (!this.#draft) return this.#learn(tables, learning.leastEffort);
    const drafts = milliseconds / (learning.growth * this.#draft.milliseconds);
    if (milliseconds === 0 || drafts < 1) return this.#draft.learnt;
    const wanted = Math.max(this.#effort, this.#draftEffort);
    return this.#learn(
      tables,
      Math.min(wanted, this.#draftEffort * drafts ** (1 / learning.timePower)),
    );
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
