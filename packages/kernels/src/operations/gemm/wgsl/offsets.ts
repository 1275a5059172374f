import type { KernelChoice } from "../../../kernel.js";
import { matrices } from "./signature.js";

/**
 * The twin of a WGSL GEMM kernel for matrices that start some elements into their bindings, which
 * themselves can start only every 256 bytes. It reads the offsets as further fields of its problem.
 * A matrix whose offset is no multiple of 4 is moved one element at a time.
 * @internal
 */
export function withOffsets(
  { variant, parameters }: KernelChoice,
  offsets: Readonly<Record<"offsetA" | "offsetB" | "offsetC", number>>,
): KernelChoice {
  const aligned = matrices.filter(
    (matrix) => String(parameters.aligned).includes(matrix) && offsets[`offset${matrix}`] % 4 === 0,
  );
  return {
    variant,
    parameters: { ...parameters, aligned: aligned.join("") || "none", offsets: true },
  };
}
