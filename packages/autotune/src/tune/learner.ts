import type { Problem } from "@kernelpick/problem-key";
import { type LearntSelector, learnSelector } from "@kernelpick/selector";
import { tablesOf } from "../timing-tables.js";
import type { Run } from "./run.js";
import type { ShapeSampler } from "./sampling.js";
import type { Target } from "./target.js";
import type { TuneOptions } from "./tuning.js";

/** If there is time, a budget of this many seconds learns with an effort of 1. A draft gets a share. */
const efforts = { seconds: 90, most: 3, draftShare: 0.1, least: 0.03 };
/** The final selector is learnt from more trials than the draft that its time is forecast from. */
const growth = 1.2;
/** How many problems are drawn for the tree at an effort of 1, within this share of the budget. */
const drawing = { problems: 8000, budgetShare: 0.01 };

/** Learns selectors from a run's trials so far, for shapes like those it samples, and those it missed. */
export class Learner {
  /** A quick selector from the trials before any sampling. */
  readonly draft: LearntSelector;
  readonly #run: Run;
  readonly #options: TuneOptions;
  readonly #counts: ReadonlyMap<string, number>;
  readonly #expected: readonly Problem[];
  readonly #effort: number;
  readonly #draftEffort: number;
  readonly #millisecondsPerEffort: number;

  constructor(run: Run, targets: readonly Target[], sampler: ShapeSampler, options: TuneOptions) {
    this.#run = run;
    this.#options = options;
    this.#counts = new Map(targets.map(({ key, count }) => [key, count]));
    this.#effort = Math.min(efforts.most, options.budgetSeconds / efforts.seconds);
    this.#draftEffort = Math.max(efforts.least, efforts.draftShare * this.#effort);
    this.#expected = [
      ...sampler.survey(
        this.#effort * drawing.problems,
        drawing.budgetShare * run.budgetMilliseconds,
      ),
      ...targets.flatMap(({ problem, bestMicros }) => (bestMicros === undefined ? problem : [])),
    ];
    const start = performance.now();
    this.draft = this.#learn(this.#draftEffort);
    this.#millisecondsPerEffort = ((performance.now() - start) * growth) / this.#draftEffort;
  }

  /** The best selector that can be learnt in some time, which may be only the draft. */
  within(milliseconds: number): LearntSelector {
    const wanted = Math.max(this.#effort, this.#draftEffort);
    const effort = Math.min(wanted, milliseconds / this.#millisecondsPerEffort);
    return effort >= this.#draftEffort ? this.#learn(effort) : this.draft;
  }

  #learn(effort: number): LearntSelector {
    const { logbook, catalog } = this.#run;
    const { maxKernels, seed } = this.#options;
    // A sampled shape has no calls of its own, so it counts as much as a typical problem.
    const typical = [...this.#counts.values()].sort((a, b) => a - b)[this.#counts.size >> 1] || 1;
    const weights = new Map(
      logbook.trials.map(({ problem }) => [problem, this.#counts.get(problem) ?? typical]),
    );
    const tables = tablesOf(logbook.trials, catalog, weights).map((table) => ({
      ...table,
      expected: this.#expected.filter(({ op }) => op === table.op),
    }));
    return learnSelector(tables, { maxKernels, seed, effort });
  }
}
