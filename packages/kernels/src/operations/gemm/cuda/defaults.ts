import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { evaluateExpression, holds } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../../family.js";
import type { Configuration, KernelChoice } from "../../../kernel.js";
import { shortlists } from "./shortlists.js";
import { hasSupportedTypes, signatureOf } from "./signature.js";
import { universal } from "./universal.js";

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
