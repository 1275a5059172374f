import { type Device, type DeviceBuffer, rangeOf } from "@kernelpick/gpu-backend";
import type { TensorType } from "@kernelpick/problem-key";
import { bytesFor, product } from "../data-types.js";
import { type Allocation, DeviceValue, type Dims } from "./values.js";

/** Kernels read whole vectors, so a buffer ends with one. */
const granule = 16;
const leastClass = 2 ** 12;
/** Sizes below this are rounded up to a power of two, and larger ones by an eighth at most. */
const coarseBelow = 2 ** 20;
/** A buffer that has lain idle for this many runs is freed. */
const idleRuns = 4;

interface Pooled {
  readonly buffer: DeviceBuffer;
  /** The run in which it was last given back, unless it is in use. */
  idleSince: number | undefined;
}

/**
 * All of a session's buffers. Those of inputs and outputs come from a pool, which answers the same
 * requests with the same buffers, so that a recording stays valid.
 */
export class Memory {
  readonly #device: Device;
  readonly #buffers = new Set<DeviceBuffer>();
  readonly #pool = new Map<number, Pooled[]>();
  #runs = 0;
  #heldBytes = 0;
  #peakBytes = 0;

  constructor(device: Device) {
    this.#device = device;
  }

  get peakBytes(): number {
    return this.#peakBytes;
  }

  async allocate(bytes: number): Promise<DeviceBuffer> {
    const buffer = await this.#device.allocate(granule * Math.max(1, Math.ceil(bytes / granule)));
    this.#buffers.add(buffer);
    this.#heldBytes += buffer.bytes;
    this.#peakBytes = Math.max(this.#peakBytes, this.#heldBytes);
    return buffer;
  }

  /** Allocates side by side, and keeps nothing if any fails. */
  async allocateAll(sizes: readonly number[]): Promise<DeviceBuffer[]> {
    const pending = sizes.map((bytes) => this.allocate(bytes));
    const outcomes = await Promise.allSettled(pending);
    if (outcomes.some(({ status }) => status === "rejected")) {
      for (const outcome of outcomes) if (outcome.status === "fulfilled") this.free(outcome.value);
    }
    return Promise.all(pending);
  }

  free(buffer: DeviceBuffer): void {
    if (!this.#buffers.delete(buffer)) return;
    this.#heldBytes -= buffer.bytes;
    buffer.dispose();
  }

  /** Writes whole words, which WebGPU does without a kernel. `offset` is a multiple of 4. */
  write(buffer: DeviceBuffer, bytes: Uint8Array, offset: number = 0): void {
    const whole = bytes.length - (bytes.length % 4);
    if (whole > 0) this.#device.write(rangeOf(buffer, offset), bytes.subarray(0, whole));
    if (whole === bytes.length) return;
    const tail = new Uint8Array(4);
    tail.set(bytes.subarray(whole));
    this.#device.write(rangeOf(buffer, offset + whole), tail);
  }

  /** The size to allocate for something that may grow, so that it seldom has to move. */
  sizeClass(bytes: number): number {
    const power = Math.max(leastClass, 2 ** Math.ceil(Math.log2(bytes)));
    const step = power <= coarseBelow ? power : power / 16;
    const rounded = step * Math.max(1, Math.ceil(bytes / step));
    return rounded <= this.#device.info.limits.bindingBytes ? rounded : bytes;
  }

  /** A tensor in a buffer of the pool. Its contents are undefined until written. */
  async take(type: TensorType, dims: Dims, room: Dims = dims): Promise<DeviceValue> {
    const bytes = this.sizeClass(bytesFor(type, product(room)));
    let pooled = this.#pool.get(bytes)?.find(({ idleSince }) => idleSince !== undefined);
    if (!pooled) {
      pooled = { buffer: await this.allocate(bytes), idleSince: undefined };
      this.#pool.set(bytes, [...(this.#pool.get(bytes) ?? []), pooled]);
    }
    return new DeviceValue(this.#lend(pooled), type, dims, room);
  }

  /** Marks the end of a run, and frees the buffers that runs no longer ask for. */
  endRun(): void {
    this.#runs++;
    for (const [bytes, all] of this.#pool) {
      const kept = all.filter(({ idleSince = Infinity }) => this.#runs - idleSince <= idleRuns);
      for (const pooled of all) if (!kept.includes(pooled)) this.free(pooled.buffer);
      if (kept.length > 0) this.#pool.set(bytes, kept);
      else this.#pool.delete(bytes);
    }
  }

  dispose(): void {
    for (const buffer of this.#buffers) this.free(buffer);
    this.#pool.clear();
  }

  #lend(pooled: Pooled): Allocation {
    pooled.idleSince = undefined;
    const free = (): void => {
      pooled.idleSince = this.#runs;
    };
    return { buffer: pooled.buffer, values: new Set(), free };
  }
}
