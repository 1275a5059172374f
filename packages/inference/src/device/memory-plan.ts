/**
 * Shares buffers among the tensors that live within one run. WebGPU cannot read and write one
 * buffer in a dispatch, so a tensor gets a whole buffer for its lifetime, and no part of an arena.
 */
import type { DeviceBuffer } from "@kernelpick/gpu-backend";
import type { Sizes, Step, Storage } from "@kernelpick/lowering";
import { symbolsOf } from "@kernelpick/shape-inference";
import type { Memory } from "./memory.js";
import type { Staleness } from "./step-calls.js";
import { storageBytes, storagesOf } from "./steps.js";

/** The positions of the first and last steps that use a storage. */
interface Lifetime {
  readonly storage: Storage;
  readonly symbols: readonly string[];
  readonly first: number;
  last: number;
  /** The most that it has needed so far. */
  bytes: number;
}

export class MemoryPlan {
  readonly #memory: Memory;
  readonly #lifetimes: readonly Lifetime[];
  #buffers = new Map<Storage, DeviceBuffer>();

  constructor(memory: Memory, steps: readonly Step[], isPlanned: (storage: Storage) => boolean) {
    const lifetimes = new Map<Storage, Lifetime>();
    for (const [position, step] of steps.entries()) {
      for (const storage of storagesOf(step).filter(isPlanned)) {
        const known = lifetimes.get(storage);
        const symbols = known?.symbols ?? symbolsOf(storage.length);
        const first = known?.first ?? position;
        lifetimes.set(storage, { storage, symbols, first, last: position, bytes: 0 });
      }
    }
    this.#memory = memory;
    this.#lifetimes = [...lifetimes.values()];
  }

  bufferOf(storage: Storage): DeviceBuffer | undefined {
    return this.#buffers.get(storage);
  }

  /** Plans again if a storage has outgrown its buffer, and gives those that may have moved. */
  async fit(sizes: Sizes, isStale: Staleness): Promise<Iterable<Storage>> {
    const resized = this.#lifetimes.filter(({ symbols }) => isStale(symbols));
    const needs = resized.map(({ storage }) => storageBytes(storage, sizes));
    const fits = ({ storage }: Lifetime, at: number): boolean =>
      (this.#buffers.get(storage)?.bytes ?? -1) >= (needs[at] ?? 0);
    if (resized.every(fits)) return [];
    for (const [at, lifetime] of resized.entries()) {
      lifetime.bytes = Math.max(lifetime.bytes, this.#memory.sizeClass(needs[at] ?? 0));
    }
    try {
      await this.#allocate(shareBuffers(this.#lifetimes));
      return this.#buffers.keys();
    } catch (error) {
      // Smaller inputs may still fit.
      for (const lifetime of this.#lifetimes) lifetime.bytes = 0;
      throw error;
    }
  }

  dispose(): void {
    for (const buffer of this.#buffers.values()) this.#memory.free(buffer);
    this.#buffers.clear();
  }

  /** Keeps the buffers that have a size which is wanted again. */
  async #allocate(groups: readonly Group[]): Promise<void> {
    const spare = new Set(this.#buffers.values());
    const kept = groups.map(({ bytes }) => {
      const buffer = [...spare].find((one) => one.bytes === bytes);
      return buffer && spare.delete(buffer) ? buffer : undefined;
    });
    for (const buffer of spare) this.#memory.free(buffer);
    this.#buffers = new Map();
    const assign = ({ members }: Group, buffer: DeviceBuffer | undefined): void => {
      if (buffer) for (const { storage } of members) this.#buffers.set(storage, buffer);
    };
    for (const [at, group] of groups.entries()) assign(group, kept[at]);
    const lacking = groups.filter((_, at) => !kept[at]);
    const made = await this.#memory.allocateAll(lacking.map(({ bytes }) => bytes));
    for (const [at, group] of lacking.entries()) assign(group, made[at]);
  }
}

/** Storages that are never live together, and so can have one buffer. */
interface Group {
  readonly bytes: number;
  readonly members: Lifetime[];
}

/** Greedy by size: each storage, from the largest down, joins the smallest group with a gap for it. */
function shareBuffers(lifetimes: readonly Lifetime[]): Group[] {
  const groups: Group[] = [];
  for (const lifetime of lifetimes.toSorted((one, other) => other.bytes - one.bytes)) {
    const group = groups.findLast(({ members }) =>
      members.every(({ first, last }) => last < lifetime.first || lifetime.last < first),
    );
    if (group) group.members.push(lifetime);
    else groups.push({ bytes: lifetime.bytes, members: [lifetime] });
  }
  return groups;
}
