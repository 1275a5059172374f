import type { Trial } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import {
  type LearnOptions,
  type LearntSelector,
  learnSelector,
  type TimingTable,
} from "@kernelpick/selector";
import type { KernelSpace, Setting } from "../kernel-space.js";
import { guarding, learning } from "../policy.js";
import { correcting } from "./corrections.js";
import { areAllGuarded } from "./guarded.js";
import type { ShapeSampler } from "./shape-sampler.js";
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
    const { budgetSeconds, tasks, sampler, maxKernels, seed } = options;
    const { problems, budgetShare } = learning.expected;
    this.#setting = setting;
    this.#trials = trials;
    this.#options = options;
    const effort = Math.min(learning.mostEffort, budgetSeconds / learning.secondsPerEffort);
    this.#draftEffort = Math.max(learning.leastEffort, learning.draftShare * effort);
    this.#effort = Math.max(effort, this.#draftEffort);
    this.expected = [
      ...sampler.drawMany(effort * problems, 1000 * budgetShare * budgetSeconds),
      ...tasks.flatMap(({ problem, bestMicros }) => (bestMicros === undefined ? problem : [])),
    ];
    if (maxKernels === undefined && areAllGuarded(tasks, setting)) return;
    const start = performance.now();
    const learnt = learnSelector(this.#tables(), { maxKernels, seed, effort: this.#draftEffort });
    this.#draft = { learnt, milliseconds: performance.now() - start };
  }

  /** How unsure the draft is of a problem, if there is one. */
  get doubt(): LearntSelector["doubt"] | undefined {
    return this.#draft?.learnt.doubt;
  }

  /** The best selector that can be learnt in some time. Without any, it is a rough one. */
  within(milliseconds: number): LearntSelector {
    const { sampler, maxKernels, seed } = this.#options;
    const end = performance.now() + milliseconds;
    const tables = this.#tables();
    const guarded = tables.filter(({ leeway }) => leeway);
    // A limit on kernels is one on what has to be compiled, and distilling names further ones.
    const isDistilled = maxKernels === undefined;
    const kept = (isDistilled ? 1 : guarding.correctingShare) * (rowsIn(guarded) / rowsIn(tables));
    const effort = this.#effortWithin((1 - kept) * milliseconds);
    if (this.#draft && effort === 0 && guarded.length === 0) return this.#draft.learnt;
    const refine = correcting(tables, {
      families: this.#setting.catalog.families,
      maxKernels,
      effort: this.#effort,
      milliseconds: Math.max(0, end - performance.now()),
      sampler: isDistilled ? sampler : undefined,
    });
    return learnSelector(tables, {
      maxKernels,
      seed,
      effort: effort || learning.leastEffort,
      refine,
    });
  }

  /** The effort for trees that are learnt from timings; 0 if there is no time to better the draft. */
  #effortWithin(milliseconds: number): number {
    const drafts = milliseconds / (learning.growth * (this.#draft?.milliseconds ?? Infinity));
    if (drafts < 1) return 0;
    return Math.min(this.#effort, this.#draftEffort * drafts ** (1 / learning.timePower));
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
