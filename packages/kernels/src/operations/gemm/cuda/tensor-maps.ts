import { and, equal, multipleOf, type Predicate, satisfies } from "@kernelpick/predicates";
import type { Parameter } from "../../../toolkit/cuda/entry-point.js";
import { tensorMapParameter } from "../../../toolkit/cuda/tma.js";
import type { Placement } from "./inputs.js";

/** The TMA takes 16-bit matrices whose lines and batches start at multiples of this. */
export const mappedVector = 8;

/** The TMA moves lines of this length, which is also the span of the swizzle. */
export const lineBytes = 128;

/** A batch of matrices for the TMA, moved `boxLines` lines at a time. */
export function tensorMap(
  name: string,
  { buffer, leading, stride }: Placement,
  extents: readonly [contiguous: string, lines: string],
  { elementBytes, boxLines }: { readonly elementBytes: 1 | 2 | 4; readonly boxLines: number },
): Parameter {
  const strides = [leading, `(${stride} if ${stride} != 0 else ${leading})`];
  return tensorMapParameter(name, {
    tensorMap: buffer,
    elementBytes,
    // A matrix that the whole batch shares is described once.
    extents: [...extents, `batch if ${stride} != 0 else 1`],
    strideBytes: strides.map((elements) => `${elementBytes} * ${elements}`),
    box: [lineBytes / elementBytes, boxLines, 1],
    swizzleBytes: lineBytes,
  });
}

/** C in 16 bits, as the consumers send it. */
export function resultMap(placement: Placement): Parameter {
  return tensorMap("mapC", placement, ["m", "n"], { elementBytes: 2, boxLines: 16 });
}

export function isMappable({ leading, stride }: Pick<Placement, "leading" | "stride">): Predicate {
  return and(
    multipleOf(leading, mappedVector),
    multipleOf(stride, mappedVector),
    satisfies(`max(${leading}, ${stride}) < ${2 ** 39}`),
  );
}

/** The TMA writes whole 16-byte units, and cannot add to what is there. */
export const allowsBulkStore: Predicate = and(
  isMappable({ leading: "ldc", stride: "strideC" }),
  multipleOf("m", mappedVector),
  equal("beta", 0),
);
