import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { guardFor } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import {
  leafOf,
  type SelectorKernel,
  type Teacher,
  type TimingTable,
  type TreeLibrary,
} from "@kernelpick/selector";
import { familyOf } from "../family-of.js";
import type { Setting } from "../kernel-space.js";
import { regionsOf } from "./regions.js";
import { geometricMean } from "./withdraw.js";

/** A kernel that a region does not list costs this much more there than by its usual factor. */
const unlistedPenalty = 1.02;
/** Stands for the estimate of a kernel that has none. */
const unknownMicros = 1e9;

/** A tree's corrected estimates, as the runtime makes them. */
export class CorrectedEstimates implements Teacher {
  readonly #table: TimingTable;
  readonly #setting: Setting;
  readonly #cuts: Pick<TreeLibrary, "features" | "splits">;
  readonly #regions: readonly ReadonlyMap<SelectorKernel, number>[];
  /** Each kernel's mean factor, over the regions that list it. */
  readonly #usual: ReadonlyMap<SelectorKernel, number>;
  /** One object for each name. */
  readonly #kernels: Map<string, SelectorKernel>;
  /** Those that were the untuned choice of some problem. */
  readonly #untuned = new Set<SelectorKernel>();

  constructor(
    { features, corrections }: TreeLibrary,
    listed: readonly SelectorKernel[],
    table: TimingTable,
    setting: Setting,
  ) {
    this.#table = table;
    this.#setting = setting;
    this.#cuts = { features, splits: corrections?.splits ?? [] };
    this.#regions = (corrections?.leaves ?? []).map(
      (region) => new Map(region.map(([at, factor]) => [listed[at] as SelectorKernel, factor])),
    );
    const listings = groupBy(
      this.#regions.flatMap((region) => [...region]),
      ([kernel]) => kernel,
    );
    this.#usual = new Map(
      [...listings].map(([kernel, own]) => [
        kernel,
        geometricMean(own.map(([, factor]) => factor)),
      ]),
    );
    this.#kernels = new Map(listed.map((kernel) => [kernel.name, kernel]));
  }

  /** The untuned choice, and the cheapest other kernel. */
  favouritesOn(problem: Problem): SelectorKernel[] {
    const untuned = this.#untunedOn(problem);
    const kernels = [...new Set([...untuned, ...this.#factorsOn(problem).keys()])];
    const costs = this.costsOn(problem, kernels);
    const scope = { ...problem, device: this.#setting.device };
    const challenger = kernels
      .map((kernel, at) => ({ kernel, cost: costs[at] as number }))
      .slice(untuned.length)
      .sort((first, second) => first.cost - second.cost)
      .find(({ kernel }) => holds(kernel.predicate, scope));
    return challenger ? [...untuned, challenger.kernel] : untuned;
  }

  costsOn(problem: Problem, kernels: readonly SelectorKernel[]): number[] {
    const { device, catalog } = this.#setting;
    const factors = this.#factorsOn(problem);
    const guard = guardFor(familyOf(problem, catalog.families), problem, device, () => undefined);
    const estimates = kernels.map((kernel) => guard.estimateMicros(kernel) || unknownMicros);
    const isUntuned = (at: number): boolean => this.#untuned.has(kernels[at] as SelectorKernel);
    return kernels.map((kernel, at) => {
      const factor = factors.get(kernel) ?? unlistedPenalty * (this.#usual.get(kernel) ?? 1);
      if (!kernel.vendor) return factor * (estimates[at] as number);
      // The vendor's library has no estimate, so the untuned choice's stands in.
      return factor * Math.min(unknownMicros, ...estimates.filter((_, other) => isUntuned(other)));
    });
  }

  regionsOf(problems: readonly Problem[], most: number): ReturnType<Teacher["regionsOf"]> {
    return regionsOf(problems, this.#table.sizes, most);
  }

  #factorsOn(problem: Problem): ReadonlyMap<SelectorKernel, number> {
    return this.#regions[leafOf(this.#cuts, problem)] ?? new Map();
  }

  #untunedOn(problem: Problem): SelectorKernel[] {
    const choice = this.#table.untunedChoice?.(problem);
    if (!choice) return [];
    const kernel = this.#kernels.get(choice.name) ?? choice;
    this.#kernels.set(kernel.name, kernel);
    this.#untuned.add(kernel);
    return [kernel];
  }
}
