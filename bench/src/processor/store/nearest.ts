/** Nearest queries through the index, beside a scan that gives the same answers. */
import assert from "node:assert/strict";
import { NearestCache, type Position, problemDistance } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import { rounded, times } from "../../statistics.js";
import { cpuMicrosOf, mediansInTurns, type Sampler } from "../../timing.js";
import { problemAt } from "./inputs.js";

export interface Population {
  readonly mixed: boolean;
  readonly eligibleOneIn: number;
}

export interface NearestTimes extends Population {
  readonly sameAnswers: number;
  readonly buildSeconds: number;
  readonly queryMicros: number;
  readonly scanMicros: number;
  readonly speedUp: number;
}

type Search = (query: Problem) => number | undefined;

const locate = problemDistance.locate as (problem: Problem) => Position;

/** The strongest plain scan: positions worked out beforehand, and packed into typed arrays. */
function packedScan(problems: readonly Problem[], isEligible: (entry: number) => boolean): Search {
  const positions = problems.map(locate);
  const labelSets = [...new Set(positions.map(({ labels }) => labels.join()))];
  const labelSetOf = Uint8Array.from(positions, ({ labels }) => labelSets.indexOf(labels.join()));
  const packed = Float64Array.from(positions.flatMap(({ coordinates }) => coordinates));
  return (query) => {
    const { labels, coordinates } = locate(query);
    const gaps = labelSets.map(
      (set) => 2 * set.split(",").filter((label, index) => label !== labels[index]).length,
    );
    const axes = coordinates.length;
    let best = -1;
    let least = Number.POSITIVE_INFINITY;
    for (let entry = 0; entry < labelSetOf.length; entry++) {
      let sum = 0;
      for (let axis = 0; axis < axes; axis++) {
        sum += Math.abs((coordinates[axis] as number) - (packed[entry * axes + axis] as number));
      }
      sum += gaps[labelSetOf[entry] as number] as number;
      if (sum < least && isEligible(entry)) [best, least] = [entry, sum];
    }
    return best;
  };
}

export async function measureNearest(
  entries: number,
  population: Population,
): Promise<NearestTimes> {
  const { mixed, eligibleOneIn } = population;
  const problems = times(entries, (seed) => problemAt(seed, mixed));
  const queries = times(2000, (seed) => problemAt(`query ${seed}`, mixed));
  const isEligible = (entry: number): boolean => entry % eligibleOneIn === 0;
  const cache = new NearestCache<Problem, number>(problemDistance);
  const indexed: Search = (query) => cache.query(query, isEligible).nearest()?.value;
  const buildMicros = cpuMicrosOf(() => {
    for (const [entry, problem] of problems.entries()) cache.add(problem, entry);
    indexed(queries[0] as Problem);
  });
  const scanned = packedScan(problems, isEligible);
  const checked = queries.slice(0, 300);
  assert.deepEqual(checked.map(indexed), checked.map(scanned));

  const perQuery =
    (search: Search, asked: readonly Problem[]): Sampler =>
    async () =>
      cpuMicrosOf(() => asked.map(search)) / asked.length;
  const sides = [perQuery(indexed, queries), perQuery(scanned, checked.slice(0, 50))];
  const [queryMicros = Number.NaN, scanMicros = Number.NaN] = await mediansInTurns(sides, 5);
  return {
    ...population,
    sameAnswers: checked.length,
    buildSeconds: rounded(buildMicros / 1e6),
    queryMicros: rounded(queryMicros),
    scanMicros: rounded(scanMicros),
    speedUp: rounded(scanMicros / queryMicros),
  };
}
