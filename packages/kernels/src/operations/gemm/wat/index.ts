import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../../family.js";
import type { KernelChoice } from "../../../kernel.js";
import { estimatePacked, estimateThin } from "./estimates.js";
import { type Blocking, packed } from "./packed.js";
import { hasSupportedTypes, signatureOf } from "./signature.js";
import { thin } from "./thin.js";

export const variants: readonly Variant<GemmProblem>[] = [packed, thin];

const general: Blocking = { vectors: 2, columns: 4, blockM: 192, blockK: 256 };
/** For so few rows that half of the general tile would be padding. */
const flat: Blocking = { ...general, vectors: 1, columns: 8 };

/** The kernels that should beat the general one, best first; then that one, without relaxed SIMD. */
export function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  if (!hasSupportedTypes(problem)) return [];
  const signature = signatureOf(problem, device);
  const columns = Math.min(Math.max(1, problem.n), 4);
  const streaming = { ...signature, columns, streams: columns === 1 ? 6 : 3 };
  const lastResort = { ...signature, ...general, fused: false };
  const guesses = [
    { variant: thin.name, parameters: streaming, micros: estimateThin(streaming, problem, device) },
    ...[general, flat].map((blocking) => {
      const parameters = { ...signature, ...blocking };
      return {
        variant: packed.name,
        parameters,
        micros: estimatePacked(parameters, problem, device),
      };
    }),
  ];
  const bar = estimatePacked(lastResort, problem, device);
  return [
    ...guesses
      .filter(({ micros }) => micros < bar)
      .sort((first, second) => first.micros - second.micros)
      .map(({ variant, parameters }) => ({ variant, parameters })),
    { variant: packed.name, parameters: lastResort },
  ];
}
