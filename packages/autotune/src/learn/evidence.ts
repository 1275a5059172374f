/** A table's timings beside the estimates that the runtime would make of them. */
import { guardFor } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel, TimingRow, TimingTable } from "@kernelpick/selector";
import { familyOf } from "../family-of.js";
import type { Setting } from "../kernel-space.js";
import { guarding } from "../policy.js";
import { EstimateErrors, Likeness, type Observation } from "./estimate-errors.js";
import { isLibrary } from "./vendor-library.js";

/** A problem as the runtime sees it. */
export interface Witness {
  readonly problem: Problem;
  readonly untuned: SelectorKernel;
  /** The vendor's library has no estimate, so the untuned choice's stands in. */
  estimateMicros(kernel: SelectorKernel): number;
  runs(kernel: SelectorKernel): boolean;
}

/** What was seen on one problem, the fastest kernel first. */
export interface Neighbour {
  readonly observations: readonly Observation[];
  readonly nearness: number;
}

export class Evidence {
  readonly #table: TimingTable;
  readonly #setting: Setting;
  readonly #likeness: Likeness;
  /** One object for each name. */
  readonly #kernels: Map<string, SelectorKernel>;
  readonly #observed: readonly (readonly [Problem, Observation[]])[];

  /** `listed` are a selector's kernels, which stand for the table's of the same names. */
  constructor(table: TimingTable, listed: readonly SelectorKernel[], setting: Setting) {
    this.#table = table;
    this.#setting = setting;
    this.#likeness = new Likeness(table.sizes);
    this.#kernels = new Map([...table.kernels, ...listed].map((kernel) => [kernel.name, kernel]));
    const failed = new Set(
      table.rows.flatMap(({ micros }) =>
        Object.keys(micros).filter((of) => micros[of] === Infinity),
      ),
    );
    this.#observed = table.rows.map((row) => [row.problem, this.#observationsOf(row, failed)]);
  }

  witness(problem: Problem): Witness | undefined {
    const { device, catalog } = this.#setting;
    const choice = this.#table.untunedChoice?.(problem);
    if (!choice) return undefined;
    const untuned = this.#kernels.get(choice.name) ?? choice;
    this.#kernels.set(untuned.name, untuned);
    const guard = guardFor(familyOf(problem, catalog.families), problem, device, () => undefined);
    const [scope, verdicts] = [{ ...problem, device }, new Map<SelectorKernel, boolean>()];
    return {
      problem,
      untuned,
      estimateMicros: (kernel) => guard.estimateMicros(kernel.vendor ? untuned : kernel) ?? 0,
      runs(kernel): boolean {
        if (!verdicts.has(kernel)) verdicts.set(kernel, holds(kernel.predicate, scope));
        return verdicts.get(kernel) as boolean;
      },
    };
  }

  /** The timed problems nearest some others, the nearest first. */
  neighboursOf(witnesses: readonly Witness[]): Neighbour[] {
    const nearnessOf = (timed: Problem): number =>
      witnesses.reduce((sum, { problem }) => sum + this.#likeness.ofProblems(problem, timed), 0);
    return this.#observed
      .map(([problem, observations]) => ({ observations, nearness: nearnessOf(problem) }))
      .sort((first, second) => second.nearness - first.nearness)
      .slice(0, guarding.neighbours);
  }

  /** A model of the observations that say most about some kernels. */
  errorsOf(kernels: readonly SelectorKernel[], neighbours: readonly Neighbour[]): EstimateErrors {
    const likenessOf = ({ kernel: observed }: Observation): number =>
      Math.max(...kernels.map((kernel) => this.#likeness.ofKernels(kernel, observed)));
    const telling = neighbours
      .flatMap(({ observations, nearness }) =>
        observations.map((observation) => ({
          observation,
          merit: nearness * likenessOf(observation),
        })),
      )
      .sort((first, second) => second.merit - first.merit)
      .slice(0, guarding.observations.perRegion)
      .map(({ observation }) => observation);
    return new EstimateErrors(telling, this.#likeness);
  }

  /** The fastest kernels and the best estimated, since either might be chosen, and their rivals. */
  #observationsOf({ problem, micros }: TimingRow, failed: ReadonlySet<string>): Observation[] {
    const witness = this.witness(problem);
    const timed = Object.entries(micros).flatMap(([name, time]) => {
      const kernel = this.#kernels.get(name);
      if (!witness || !kernel || failed.has(name)) return [];
      const estimate = kernel.vendor && !isLibrary(kernel) ? 0 : witness.estimateMicros(kernel);
      return estimate > 0 && time > 0 ? { kernel, time, estimate } : [];
    });
    const firstBy = (key: "time" | "estimate"): typeof timed =>
      timed.toSorted((a, b) => a[key] - b[key]).slice(0, guarding.observations.perProblem);
    const rivals = timed.filter(({ kernel }) => kernel.vendor || kernel === witness?.untuned);
    return [...new Set([...firstBy("time"), ...firstBy("estimate"), ...rivals])].map(
      ({ kernel, time, estimate }) => ({ problem, kernel, error: Math.log(time / estimate) }),
    );
  }
}
