import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { evaluateExpression, holds } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../family.js";
import type { Configuration, KernelChoice } from "../../kernel.js";
import { direct } from "./direct.js";
import { mma } from "./mma.js";
import { hasSupportedTypes, signatureOf } from "./signature.js";
import { simt } from "./simt.js";
import { thin } from "./thin.js";
import { universal } from "./universal.js";
import { wgmma } from "./wgmma.js";

function table(names: string, ...rows: (number | string)[][]): Configuration[] {
  const columns = names.split(" ");
  return rows.map((row) => Object.fromEntries(row.map((value, index) => [columns[index], value])));
}

/** A few good tilings of each variant, from large to small. Ranking whole spaces would be too slow. */
const shortlists = new Map<Variant<GemmProblem>, readonly Configuration[]>([
  [
    simt,
    table(
      "tileM tileN tileK threadM threadN stages sharing fill",
      [128, 128, 16, 8, 8, 3, "stream", 2],
      [128, 64, 16, 8, 8, 3, "stream", 2],
      [128, 64, 16, 8, 4, 3, "stream", 2],
      [128, 16, 16, 4, 4, 3, "split", 4],
      [64, 32, 16, 4, 4, 3, "split", 2],
      [128, 128, 8, 8, 8, 2, "stream", 2],
      [64, 64, 16, 4, 4, 2, "split", 2],
    ),
  ],
  [
    mma,
    table(
      "tileM tileN tileK warpM warpN stages sharing fill",
      [128, 128, 32, 64, 64, 3, "none", 1],
      [128, 64, 32, 64, 32, 3, "none", 1],
      [128, 64, 16, 64, 32, 3, "none", 1],
      [64, 64, 32, 32, 32, 3, "split", 1],
      [64, 16, 64, 16, 16, 5, "split", 1],
      [64, 16, 16, 16, 16, 5, "split", 1],
    ),
  ],
  [
    wgmma,
    table(
      "tileM tileN consumers clusterM clusterN resident sharing",
      [256, 192, 2, 1, 2, 1, "none"],
      [192, 192, 3, 1, 2, 1, "none"],
      [128, 256, 2, 2, 1, 1, "none"],
      [128, 192, 2, 2, 1, 1, "none"],
      [128, 128, 2, 2, 1, 1, "none"],
      [128, 96, 2, 1, 2, 1, "none"],
      [64, 96, 1, 2, 1, 2, "none"],
      [64, 64, 1, 1, 1, 2, "split"],
      [64, 16, 1, 1, 1, 2, "split"],
      [64, 16, 1, 1, 1, 2, "none"],
    ),
  ],
  [
    thin,
    table(
      "threads lanes loads sharing fill",
      [128, 2, 8, "none", 1],
      [256, 4, 4, "none", 1],
      [256, 4, 8, "none", 1],
      [256, 8, 8, "none", 1],
      [512, 32, 8, "split", 1],
      [128, 16, 8, "split", 2],
      [128, 32, 4, "split", 4],
      [256, 128, 8, "none", 1],
      [256, 128, 4, "split", 2],
    ),
  ],
  [direct, [{}]],
]);

interface Guess {
  readonly choice: KernelChoice;
  readonly micros: number;
}

function bestGuess(
  variant: Variant<GemmProblem>,
  shortlist: readonly Configuration[],
  problem: GemmProblem,
  device: DeviceInfo,
): Guess | undefined {
  const space = variant.space(problem, device);
  if (!space) return undefined;
  const { parameters: offered, constraints = [] } = space;
  // What a shortlist leaves open takes the first value offered.
  const base: Record<string, Configuration[string]> = {};
  for (const name in offered) base[name] = offered[name]?.[0] ?? 0;
  const isOffered = (tiling: Configuration): boolean =>
    Object.keys(tiling).every((name) => offered[name]?.includes(tiling[name] ?? 0));
  const applies = ({ choice: { parameters } }: Guess): boolean =>
    constraints.every((constraint) => evaluateExpression(constraint, parameters)) &&
    holds(variant.predicate(parameters), { ...problem, device });
  return shortlist
    .filter(isOffered)
    .map((tiling): Guess => {
      const parameters = { ...base, ...tiling };
      const micros = variant.estimateMicros?.(parameters, problem, device) ?? 0;
      return { choice: { variant: variant.name, parameters }, micros };
    })
    .sort(byTime)
    .find(applies);
}

function byTime(first: Guess, second: Guess): number {
  return first.micros - second.micros;
}

/** Each variant's best guess, fastest first, and then the last resort. */
export function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  if (!hasSupportedTypes(problem)) return [];
  const guesses = [...shortlists]
    .flatMap(([variant, shortlist]) => bestGuess(variant, shortlist, problem, device) ?? [])
    .sort(byTime);
  const lastResort = { variant: universal.name, parameters: signatureOf(problem, device) };
  return [...guesses.map(({ choice }) => choice), lastResort];
}
