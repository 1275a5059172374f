import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";
import { guarding } from "../policy.js";
import { Area } from "./area.js";
import type { Evidence } from "./evidence.js";
import { type Cuts, Partition, type Region } from "./partition.js";
import type { Witnesses } from "./witnesses.js";

/** The kernels worth estimating in a region, each with the factor for its estimate. */
export type Factors = ReadonlyMap<SelectorKernel, number>;

/** What some work may take. It should be done by `end`, as `performance.now()` tells the time. */
export interface Allowance {
  readonly effort: number;
  readonly end: number;
}

/** A tree of regions, with what lies at each leaf. */
export interface CorrectedRegions extends Cuts {
  readonly regions: readonly { readonly problems: readonly Problem[]; readonly factors: Factors }[];
  readonly witnesses: Witnesses;
}

/**
 * Cuts problems into areas, and each area into as many regions as there is time for. An area that the
 * time does not reach lists no kernel, which leaves it to the untuned choice.
 */
export function correctRegions(
  problems: readonly Problem[],
  evidence: Evidence,
  { areas, end }: { readonly areas: number; readonly end: number },
): CorrectedRegions {
  const partition = new Partition(problems, evidence.sizes);
  const models = new Map<Region, Area>();
  for (const area of partition.divide(partition.whole, areas)) {
    if (models.size >= guarding.areas.least && performance.now() > end) break;
    models.set(area, new Area(area.problems, evidence));
  }

  const factors = new Map<Region, Factors>();
  const start = performance.now();
  let waiting = [...models.keys()].reduce((sum, area) => sum + area.problems.length, 0);
  for (const [area, model] of models) {
    const { firstMilliseconds, mostPerArea } = guarding.regions;
    const now = performance.now();
    const each = (firstMilliseconds + now - start) / (1 + factors.size);
    const affordable = (((end - now) / each) * area.problems.length) / waiting;
    waiting -= area.problems.length;
    for (const region of partition.divide(area, Math.min(mostPerArea, affordable))) {
      factors.set(region, model.correctionsOn(region.problems));
    }
  }
  const { regions, ...cuts } = partition.tree();
  return {
    ...cuts,
    regions: regions.map((of) => ({
      problems: of.problems,
      factors: factors.get(of) ?? new Map(),
    })),
    witnesses: evidence.witnesses,
  };
}
