import type { DeviceBuffer } from "@kernelpick/gpu-backend";
import { type Plan, type Step, type Storage, sizeOf } from "@kernelpick/lowering";
import { ModelError } from "@kernelpick/shape-inference";
import { type ExternalDataReader, readPiece } from "../external-data.js";
import type { Context } from "./context.js";
import {
  compileAhead,
  encodeNumbers,
  hasWork,
  operandsOf,
  problemOf,
  storageBytes,
  storagesOf,
  writtenBy,
} from "./steps.js";

/** External data is read in pieces of this size. */
const pieceBytes = 2 ** 24;
/** The device is waited for after about this much, which bounds what is held only to be packed. */
const batchBytes = 2 ** 25;

/** Some constants to allocate and fill together, in the order of their steps. */
interface Batch {
  readonly storages: Storage[];
  readonly steps: Step[];
  bytes: number;
}

export function isConstant(step: Step): boolean {
  return writtenBy(step).every(({ key }) => key !== undefined);
}

/** A model's weights, and what steps make of them once, shared by all its plans. */
export class Constants {
  readonly #context: Context;
  readonly #read: ExternalDataReader;
  readonly #buffers = new Map<string | undefined, DeviceBuffer>();

  constructor(context: Context, read: ExternalDataReader) {
    this.#context = context;
    this.#read = read;
  }

  bufferOf({ key }: Storage): DeviceBuffer | undefined {
    return this.#buffers.get(key);
  }

  /** Brings the constants that a plan's runs read to the device, and keeps no others. */
  async load(plan: Plan): Promise<void> {
    const wanted = [
      ...plan.steps.filter((step) => !isConstant(step)).flatMap(storagesOf),
      ...plan.outputs.map(({ storage }) => storage),
    ].filter(({ key }) => key !== undefined);
    const batches = this.#batchesFor(wanted, plan.steps.filter(isConstant));
    const packing = batches.flatMap(({ steps }) => steps.map((step) => problemOf(step, {})));
    void compileAhead(this.#context.runtime, packing);

    const lastUses = new Map<string | undefined, Batch>();
    for (const batch of batches) {
      for (const { key } of [...batch.storages, ...batch.steps.flatMap(storagesOf)]) {
        if (!this.#buffers.has(key)) lastUses.set(key, batch);
      }
    }
    const made = [...lastUses.keys()];
    for (const { key } of wanted) lastUses.delete(key);
    try {
      for (const batch of batches) {
        await this.#fill(batch);
        for (const [key, last] of lastUses) if (last === batch) this.#free(key);
      }
    } catch (error) {
      for (const key of made) this.#free(key);
      throw error;
    }
  }

  /** Depth first, so that a weight is packed soon after it arrives. */
  #batchesFor(wanted: readonly Storage[], steps: readonly Step[]): Batch[] {
    const writers = new Map<string | undefined, Step[]>();
    for (const step of steps) {
      for (const { key } of writtenBy(step)) writers.set(key, [...(writers.get(key) ?? []), step]);
    }
    const batches: Batch[] = [];
    const seen = new Set<string | undefined | Step>(this.#buffers.keys());
    const visit = (storage: Storage, batch: Batch): void => {
      if (seen.has(storage.key)) return;
      seen.add(storage.key);
      batch.storages.push(storage);
      batch.bytes += storageBytes(storage, {});
      for (const step of writers.get(storage.key) ?? []) {
        if (seen.has(step) || !hasWork(step, {})) continue;
        seen.add(step);
        for (const operand of storagesOf(step)) visit(operand, batch);
        batch.steps.push(step);
      }
    };
    for (const storage of wanted) {
      if (seen.has(storage.key)) continue;
      const last = batches.at(-1);
      const batch = last && last.bytes < batchBytes ? last : { storages: [], steps: [], bytes: 0 };
      if (batch !== last) batches.push(batch);
      visit(storage, batch);
    }
    return batches;
  }

  async #fill({ storages, steps }: Batch): Promise<void> {
    const { device, memory, runtime } = this.#context;
    const buffers = await memory.allocateAll(storages.map((one) => storageBytes(one, {})));
    for (const [at, buffer] of buffers.entries()) this.#buffers.set(storages[at]?.key, buffer);
    const bufferOf = (storage: Storage): DeviceBuffer => this.bufferOf(storage) as DeviceBuffer;
    for (const storage of storages) await this.#upload(storage, bufferOf(storage));
    if (steps.length > 0) {
      const recording = await runtime.record(
        steps.map((step) => [problemOf(step, {}), operandsOf(step, {}, bufferOf)]),
      );
      await recording.replay().finally(() => recording.dispose());
    }
    await device.run([]);
  }

  async #upload(storage: Storage, buffer: DeviceBuffer): Promise<void> {
    const { memory } = this.#context;
    const { source, type } = storage;
    if (source?.kind === "values") {
      const numbers = source.values.map((value) => sizeOf(value, {}));
      memory.write(buffer, encodeNumbers(type, numbers));
    }
    if (source?.kind !== "weight") return;

    const { name, data } = source;
    const length = storageBytes(storage, {});
    if (length === 0) return;
    if (!data || ("bytes" in data ? data.bytes : data).length < length) {
      throw new ModelError(`the data of the weight "${name}" does not fit its shape`);
    }
    for (let done = 0; done < length; done += pieceBytes) {
      const count = Math.min(pieceBytes, length - done);
      const piece =
        "bytes" in data
          ? data.bytes.subarray(done, done + count)
          : await readPiece(this.#read, name, data.file, data.offset + done, count);
      memory.write(buffer, piece, done);
    }
  }

  #free(key: string | undefined): void {
    const buffer = this.#buffers.get(key);
    if (buffer) this.#context.memory.free(buffer);
    this.#buffers.delete(key);
  }
}
