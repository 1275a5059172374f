import { and, equal, multipleOf, type Predicate, satisfies } from "@kernelpick/predicates";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { Size } from "../../../kernel.js";
import type { Parameter } from "../../../toolkit/cuda/entry-point.js";
import { tensorMapParameter } from "../../../toolkit/cuda/tma.js";
import type { Placement } from "./inputs.js";

/** The TMA takes 16-bit matrices whose lines and batches start at multiples of this. */
export const mappedVector = 8;

/** The TMA moves lines of this length, which is also the span of the swizzle. */
export const lineBytes = 128;

/** What one copy moves: some lines, each as long as the swizzle's span. */
interface Box {
  readonly elementBytes: 1 | 2 | 4;
  readonly boxLines: number;
  /** Fewer lines, as the problem has it. */
  readonly fittedLines?: Size;
  readonly swizzleBytes?: 64 | 128;
}

/** A batch of matrices for the TMA, moved a box at a time. */
export function tensorMap(
  name: string,
  { buffer, leading, stride }: Placement,
  extents: readonly [contiguous: string, lines: string],
  { elementBytes, boxLines, fittedLines, swizzleBytes = lineBytes }: Box,
): Parameter {
  const strides = [leading, `(${stride} if ${stride} != 0 else ${leading})`];
  return tensorMapParameter(name, {
    tensorMap: buffer,
    elementBytes,
    // A matrix that the whole batch shares is described once.
    extents: [...extents, `batch if ${stride} != 0 else 1`],
    strideBytes: strides.map((elements) => `${elementBytes} * ${elements}`),
    box: [swizzleBytes / elementBytes, boxLines, 1],
    ...(fittedLines && { boxLines: fittedLines }),
    swizzleBytes,
  });
}

/** C in 16 bits, as the consumers send it. */
export function resultMap(
  placement: Placement,
  { tileN, activation }: Pick<GemmProblem, "activation"> & { readonly tileN: number },
): Parameter {
  const gated = isGated(activation);
  const box = {
    elementBytes: 2,
    boxLines: tileN % 16 ? 8 : 16,
    swizzleBytes: gated ? 64 : lineBytes,
  } as const;
  return tensorMap("mapC", placement, [gated ? "m // 2" : "m", "n"], box);
}

export function isMappable({ leading, stride }: Pick<Placement, "leading" | "stride">): Predicate {
  return and(
    multipleOf(leading, mappedVector),
    multipleOf(stride, mappedVector),
    satisfies(`max(${leading}, ${stride}) < ${2 ** 39}`),
  );
}

/** The TMA writes whole 16-byte units, and cannot add to what is there. */
export function allowsBulkStore({ activation }: Pick<GemmProblem, "activation">): Predicate {
  return and(
    isMappable({ leading: "ldc", stride: "strideC" }),
    multipleOf("m", isGated(activation) ? 2 * mappedVector : mappedVector),
    equal("beta", 0),
  );
}
