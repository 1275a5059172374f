import type { Problem } from "@kernelpick/problem-key";
import { leafOf, type SelectorKernel, type Teacher } from "@kernelpick/selector";
import { guarding } from "../policy.js";
import type { CorrectedRegions, Factors } from "./corrected-regions.js";
import { leastBy } from "./least-by.js";
import { Partition } from "./partition.js";

/** The runtime would not weigh a kernel that a region does not list, so it must promise this much more. */
const unlistedFactor = 1.03;
/** Stands for the estimate of a kernel that has none. */
const unknownMicros = 1e9;

/** What the runtime weighs in one region. */
interface Guarded {
  readonly factors: Factors;
  /** Finding each problem's untuned choice would take too long, so these few stand for it. */
  readonly untuned: readonly SelectorKernel[];
}

/** A tree's corrected estimates, as the runtime makes them. */
export class CorrectedEstimates implements Teacher {
  readonly #corrected: CorrectedRegions;
  readonly #sizes: readonly string[];
  readonly #regions: readonly Guarded[];

  constructor(corrected: CorrectedRegions, sizes: readonly string[]) {
    this.#corrected = corrected;
    this.#sizes = sizes;
    this.#regions = corrected.regions.map(({ problems, factors }) => {
      const witnesses = corrected.witnesses.among(problems, guarding.witnesses.perRegion);
      return { factors, untuned: [...new Set(witnesses.map(({ untuned }) => untuned))] };
    });
  }

  /** The untuned choice, and the cheapest other kernel. */
  favouritesOn(problem: Problem): SelectorKernel[] {
    const witness = this.#corrected.witnesses.of(problem);
    if (!witness) return [];
    const { untuned, runs, estimateMicros } = witness;
    const others = [...this.#regionOf(problem).factors].filter(
      ([of]) => of !== untuned && runs(of),
    );
    const [challenger] = leastBy(
      others,
      1,
      ([of, factor]) => factor * (estimateMicros(of) || unknownMicros),
    );
    return challenger ? [untuned, challenger[0]] : [untuned];
  }

  costsOn(problem: Problem, kernels: readonly SelectorKernel[]): number[] {
    const { factors, untuned } = this.#regionOf(problem);
    const estimateOf = this.#corrected.witnesses.estimatesOn(problem);
    const microsOf = (kernel: SelectorKernel): number =>
      kernel.vendor
        ? Math.min(unknownMicros, ...untuned.map(microsOf))
        : estimateOf(kernel) || unknownMicros;
    return kernels.map((kernel) => (factors.get(kernel) ?? unlistedFactor) * microsOf(kernel));
  }

  regionsOf(problems: readonly Problem[], most: number): ReturnType<Teacher["regionsOf"]> {
    const partition = new Partition(problems, this.#sizes);
    partition.divide(partition.whole, most);
    const { regions, ...cuts } = partition.tree();
    return { ...cuts, regions: regions.map((region) => region.problems) };
  }

  #regionOf(problem: Problem): Guarded {
    return this.#regions[leafOf(this.#corrected, problem)] as Guarded;
  }
}
