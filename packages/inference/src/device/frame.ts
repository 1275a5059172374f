import { type Cache, type PlanTensor, type Sizes, sizeOf } from "@kernelpick/lowering";
import type { RecordedCall } from "@kernelpick/runtime";
import { product } from "../data-types.js";
import type { Memory } from "./memory.js";
import { copyCall } from "./steps.js";
import { areEqual, DeviceValue, type Dims, laidOut, type Value } from "./values.js";

export function dimsOf({ shape }: PlanTensor, sizes: Sizes): number[] {
  return shape.map((extent) => sizeOf(extent, sizes));
}

/** The inputs, outputs and caches of one run of a plan, on the device. */
export class Frame {
  /** The calls that put inputs in place, which come before the plan's own. */
  readonly copies: RecordedCall[] = [];
  readonly #memory: Memory;
  readonly #sizes: Sizes;
  readonly #held: DeviceValue[] = [];

  constructor(memory: Memory, sizes: Sizes) {
    this.#memory = memory;
    this.#sizes = sizes;
  }

  async input(value: Value): Promise<DeviceValue> {
    const isDense = value instanceof DeviceValue && value.isDense;
    return isDense ? value : this.#moved(value, value.dims, value.dims);
  }

  async output(tensor: PlanTensor): Promise<DeviceValue> {
    return this.#hold(await this.#memory.take(tensor.storage.type, dimsOf(tensor, this.#sizes)));
  }

  /** The present cache, of which the past is already there. */
  async cache({ present, axis, capacity }: Cache, past: Value): Promise<DeviceValue> {
    const dims = dimsOf(present, this.#sizes);
    const room = dims.with(axis, this.#sizes[capacity] ?? 0);
    const isInPlace = canGrow(past, axis) && areEqual(past.room, room);
    return isInPlace ? this.#hold(past.share(dims)) : this.#moved(past, dims, room);
  }

  release(): void {
    for (const value of this.#held) value.release();
  }

  async #moved(value: Value, dims: Dims, room: Dims): Promise<DeviceValue> {
    const target = this.#hold(await this.#memory.take(value.type, dims, room));
    if (product(value.dims) === 0) return target;
    if (value instanceof DeviceValue) this.copies.push(copyCall(value, target));
    else {
      const bytes = laidOut(value.bytes, value.type, value.dims, room);
      this.#memory.write(target.allocation.buffer, bytes);
    }
    return target;
  }

  #hold(value: DeviceValue): DeviceValue {
    this.#held.push(value);
    return value;
  }
}

/** Whether the positions after a cache's last one are no other tensor's. */
export function canGrow(past: Value | undefined, axis: number): past is DeviceValue {
  if (!(past instanceof DeviceValue) || past.allocation.isBorrowed) return false;
  const length = past.dims[axis] ?? 0;
  for (const { dims, room } of past.allocation.values) {
    if (!areEqual(room, past.room) || (dims[axis] ?? 0) > length) return false;
  }
  return true;
}
