import type { BufferRange } from "@kernelpick/gpu-backend";
import type { Axis, Pattern, StorageType, Tolerance } from "@kernelpick/kernels";

/** All bits set: NaN in every floating type, and no valid index. */
export const poison = 0xffffffff;

/** How a buffer differs from what was expected of it. */
export interface Comparison {
  readonly mismatches: number;
  /** One of them. */
  readonly example?: {
    readonly element: number;
    readonly actual: number;
    readonly expected: number;
  };
  /** Over the elements where both values are finite. */
  readonly squaredError: number;
  readonly squaredExpected: number;
}

/** A pattern, ready to be applied to a buffer any number of times. */
export interface Applier<Result> {
  apply(range: BufferRange): Promise<Result>;
  dispose(): void;
}

/** Fills and inspects buffers where they live, so that large operands never cross the bus. */
export interface Probe {
  /** Writes a pattern into a poisoned buffer. */
  writer(type: StorageType, pattern: Pattern): Promise<Applier<void>>;
  /** Compares a buffer with a pattern, and poisons every element that it has compared. */
  comparer(type: StorageType, pattern: Pattern, tolerance: Tolerance): Promise<Applier<Comparison>>;
  /** A checksum of a range's words, which is 0 if all are poison. */
  checksum(range: BufferRange): Promise<number>;
}

/** A pattern's axes, padded to exactly four. */
export function fourAxes({ values, axes }: Pattern): [Axis, Axis, Axis, Axis] {
  if (axes && axes.length > 4) throw new Error("a pattern has at most four axes");
  const unit: Axis = { extent: 1, stride: 0, offsets: 0 };
  const given = axes ?? [{ extent: values.length, stride: 1, offsets: 1 }];
  const [first = unit, second = unit, third = unit, fourth = unit] = given;
  return [first, second, third, fourth];
}

export function isFloating(type: StorageType): boolean {
  return type.includes("f");
}
