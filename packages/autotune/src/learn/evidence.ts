/** A table's timings beside the estimates that the runtime would make of them. */
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel, TimingRow, TimingTable } from "@kernelpick/selector";
import { guarding } from "../policy.js";
import type { Observation, Pairing } from "./estimate-errors.js";
import { leastBy } from "./least-by.js";
import { alike, Likeness, squaredOctaves } from "./likeness.js";
import { isLibrary } from "./vendor-library.js";
import { remembering, type Witness, type Witnesses } from "./witnesses.js";

/** What was seen on one problem, the fastest kernel first. */
interface Timed {
  readonly place: Float64Array;
  readonly observations: readonly (Observation & { readonly kernel: SelectorKernel })[];
}

export interface Neighbour extends Timed {
  /** The mean squared distance to some witnesses, in octaves. */
  readonly distance: number;
}

export class Evidence {
  /** The vendor's library, if it may answer. */
  readonly library: SelectorKernel | undefined;
  readonly witnesses: Witnesses;
  readonly sizes: readonly string[];
  readonly #likeness: Likeness;
  readonly #only: ReadonlySet<string> | undefined;
  readonly #timed: readonly Timed[];

  /** If `only` some kernels are named, no other may be listed. */
  constructor(table: TimingTable, witnesses: Witnesses, only?: ReadonlySet<string>) {
    this.witnesses = witnesses;
    this.sizes = table.sizes;
    this.library = table.kernels.find(isLibrary);
    this.#likeness = new Likeness(table.sizes);
    this.#only = only;
    const failed = new Set(
      table.rows.flatMap(({ micros }) =>
        Object.keys(micros).filter((of) => micros[of] === Infinity),
      ),
    );
    this.#timed = table.rows.map((row) => ({
      place: this.#likeness.placeOf(row.problem),
      observations: this.#observationsOf(row, failed),
    }));
  }

  /** Whether a selector may gain this kernel, or has it. */
  mayList(kernel: SelectorKernel): boolean {
    return this.#only?.has(kernel.name) ?? true;
  }

  pairing(problem: Problem, kernel: SelectorKernel): Pairing {
    return { place: this.#likeness.placeOf(problem), traits: this.traitsOf(kernel) };
  }

  traitsOf(kernel: SelectorKernel): Float64Array {
    return this.#likeness.traitsOf(kernel);
  }

  /** The timed problems nearest some others, the nearest first. */
  neighboursOf(witnesses: readonly Witness[]): Neighbour[] {
    const places = witnesses.map(({ problem }) => this.#likeness.placeOf(problem));
    const all = this.#timed.map((timed) => ({
      ...timed,
      distance: places.reduce(
        (sum, of) => sum + squaredOctaves(of, timed.place) / places.length,
        0,
      ),
    }));
    return leastBy(all, guarding.neighbours, ({ distance }) => distance);
  }

  /** The observations that say most about some kernels. */
  about(kernels: readonly SelectorKernel[], neighbours: readonly Neighbour[]): Observation[] {
    const wanted = kernels.map((kernel) => this.traitsOf(kernel));
    const likenessOf = remembering((kernel) => {
      const traits = this.traitsOf(kernel);
      return wanted.reduce((most, other) => Math.max(most, alike(traits, other)), 0);
    });
    const all = neighbours.flatMap(({ observations, distance }) =>
      observations.map((of) => ({
        of,
        cost: (1 + distance) / likenessOf(of.kernel) ** 3,
      })),
    );
    return leastBy(all, guarding.observations.perArea, ({ cost }) => cost).map(({ of }) => of);
  }

  /** The fastest kernels and the best estimated, since either might be chosen, and their rivals. */
  #observationsOf(
    { problem, micros }: TimingRow,
    failed: ReadonlySet<string>,
  ): Timed["observations"] {
    const witness = this.witnesses.of(problem);
    const untunedMicros = witness?.estimateMicros(witness.untuned);
    if (!witness || !untunedMicros) return [];
    const timed = Object.entries(micros).flatMap(([name, time]) => {
      const kernel = this.witnesses.kernelNamed(name);
      if (!kernel || failed.has(name)) return [];
      const estimate = kernel.vendor && !isLibrary(kernel) ? 0 : witness.estimateMicros(kernel);
      return estimate > 0 && time > 0 ? { kernel, time, estimate } : [];
    });
    const firstBy = (key: "time" | "estimate"): typeof timed =>
      leastBy(timed, guarding.observations.perProblem, (of) => of[key]);
    const rivals = timed.filter(({ kernel }) => kernel.vendor || kernel === witness.untuned);
    return [...new Set([...firstBy("time"), ...firstBy("estimate"), ...rivals])].map(
      ({ kernel, time, estimate }) => ({
        ...this.pairing(problem, kernel),
        kernel,
        claim: Math.log(estimate / untunedMicros),
        error: Math.log(time / estimate),
      }),
    );
  }
}
