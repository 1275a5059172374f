/** The tensors that pass into, between and out of plans. */
import { type BufferRange, type DeviceBuffer, rangeOf } from "@kernelpick/gpu-backend";
import type { TensorType } from "@kernelpick/problem-key";
import { bytesFor, product } from "../data-types.js";

export type Dims = readonly number[];

export interface HostValue {
  readonly type: TensorType;
  readonly dims: Dims;
  readonly bytes: Uint8Array;
  /** Whether nothing else holds the bytes, so that a caller may have them. */
  readonly isFresh?: boolean;
}

export type Value = HostValue | DeviceValue;

/** A buffer, which is given up with the last value that lies in it. */
export interface Allocation {
  readonly buffer: DeviceBuffer;
  readonly values: Set<DeviceValue>;
  /** Whether it is a caller's, and so must not be written or outlive the run. */
  readonly isBorrowed?: boolean;
  free(): void;
}

/** A tensor on the device. Its elements never change, although a cache's buffer may fill up. */
export class DeviceValue {
  readonly allocation: Allocation;
  readonly type: TensorType;
  readonly dims: Dims;
  /** The extents that it is laid out with. A cache has room to grow along one axis. */
  readonly room: Dims;

  constructor(allocation: Allocation, type: TensorType, dims: Dims, room: Dims = dims) {
    this.allocation = allocation;
    this.type = type;
    this.dims = dims;
    this.room = room;
    allocation.values.add(this);
  }

  get range(): BufferRange {
    return rangeOf(this.allocation.buffer, 0, bytesFor(this.type, product(this.room)));
  }

  get isDense(): boolean {
    return areEqual(this.dims, this.room);
  }

  get isLive(): boolean {
    return this.allocation.values.has(this);
  }

  /** Another value in the same memory, to be released by itself. */
  share(dims: Dims = this.dims, room: Dims = this.room): DeviceValue {
    return new DeviceValue(this.allocation, this.type, dims, room);
  }

  /** Its elements, out of the bytes of its range. */
  fromRange(bytes: ArrayBuffer): HostValue {
    const { type, dims, room } = this;
    const dense = laidOut(new Uint8Array(bytes), type, room, dims);
    return { type, dims, bytes: dense, isFresh: true };
  }

  release(): void {
    const { values } = this.allocation;
    if (values.delete(this) && values.size === 0) this.allocation.free();
  }
}

export function release(value: Value): void {
  if (value instanceof DeviceValue) value.release();
}

export function areEqual(some: Dims, others: Dims): boolean {
  return some.length === others.length && some.every((extent, axis) => extent === others[axis]);
}

/** The runs of bytes that carry a tensor between two layouts, which differ in one axis at most. */
export function runsBetween(
  type: TensorType,
  from: Dims,
  to: Dims,
): { from: number; to: number; bytes: number }[] {
  const axis = Math.max(
    0,
    from.findIndex((extent, at) => extent !== to[at]),
  );
  const source = bytesFor(type, product(from.slice(axis)));
  const target = bytesFor(type, product(to.slice(axis)));
  return Array.from({ length: product(from.slice(0, axis)) }, (_, run) => ({
    from: run * source,
    to: run * target,
    bytes: Math.min(source, target),
  }));
}

export function laidOut(bytes: Uint8Array, type: TensorType, from: Dims, to: Dims): Uint8Array {
  if (areEqual(from, to)) return bytes;
  const moved = new Uint8Array(bytesFor(type, product(to)));
  for (const run of runsBetween(type, from, to)) {
    moved.set(bytes.subarray(run.from, run.from + run.bytes), run.to);
  }
  return moved;
}
