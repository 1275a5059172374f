import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { buildSpace, holds } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { defineVariant } from "../../define-kernel.js";
import type { Variant } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { direct } from "./direct.js";
import { hasSupportedTypes, signatureOf } from "./signature.js";
import { simt } from "./simt.js";
import { thin } from "./thin.js";
import { universal } from "./universal.js";

const tuned = [defineVariant(simt), defineVariant(thin), defineVariant(direct)];

/** The GEMM variants in CUDA. */
export const variants: readonly Variant<GemmProblem>[] = [...tuned, defineVariant(universal)];

function bestGuess(
  variant: Variant<GemmProblem>,
  problem: GemmProblem,
  device: DeviceInfo,
): { choice: KernelChoice; micros: number } | undefined {
  const definition = variant.space(problem, device);
  if (!definition) return undefined;
  const subject = { ...problem, device };
  return Array.from(buildSpace(definition), (parameters) => ({
    choice: { variant: variant.name, parameters },
    micros: variant.estimateMicros?.(parameters, problem, device) ?? Number.POSITIVE_INFINITY,
  }))
    .sort((first, second) => first.micros - second.micros)
    .find(({ choice }) => holds(variant.predicate(choice.parameters), subject));
}

/** Each variant's best configuration by its estimate, fastest first, and then the last resort. */
export function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  if (!hasSupportedTypes(problem)) return [];
  const guesses = tuned
    .flatMap((variant) => bestGuess(variant, problem, device) ?? [])
    .sort((first, second) => first.micros - second.micros);
  const lastResort = { variant: universal.name, parameters: signatureOf(problem, device) };
  return [...guesses.map(({ choice }) => choice), lastResort];
}
