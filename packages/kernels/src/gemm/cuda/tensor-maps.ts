import { and, equal, multipleOf, type Predicate, satisfies } from "@kernelpick/predicates";
import type { Parameter } from "./entry-point.js";
import type { Placement } from "./inputs.js";

/** The copy engine takes 16-bit matrices whose lines and batches start at multiples of this. */
export const mappedVector = 8;

/** A batch of 16-bit matrices for the copy engine, moved `boxLines` lines of 64 elements at a time. */
export function tensorMap(
  name: string,
  { buffer, leading, stride }: Placement,
  extents: readonly [contiguous: string, lines: string],
  boxLines: number,
): Parameter {
  return {
    declaration: `const __grid_constant__ TensorMap ${name}`,
    argument: {
      tensorMap: buffer,
      elementBytes: 2,
      // A matrix that the whole batch shares is described once.
      extents: [...extents, `batch if ${stride} != 0 else 1`],
      strideBytes: [`2 * ${leading}`, `2 * (${stride} if ${stride} != 0 else ${leading})`],
      box: [64, boxLines, 1],
      swizzleBytes: 128,
    },
  };
}

export function isMappable({ leading, stride }: Pick<Placement, "leading" | "stride">): Predicate {
  return and(
    multipleOf(leading, mappedVector),
    multipleOf(stride, mappedVector),
    satisfies(`max(${leading}, ${stride}) < ${2 ** 39}`),
  );
}

/** The copy engine writes whole 16-byte units, and cannot add to what is there. */
export const allowsBulkStore: Predicate = and(
  isMappable({ leading: "ldc", stride: "strideC" }),
  multipleOf("m", mappedVector),
  equal("beta", 0),
);
