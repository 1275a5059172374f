import type { BufferRange, DeviceBuffer, Program } from "@kernelpick/gpu-backend";
import type { Backend, Immediate } from "./backend/backend.js";

/** A buffer of the runtime's own. Calls run in order, so all that name a slot can share it. */
export interface Slot {
  readonly name: string;
  readonly bytes: number;
  /** It starts as zeros, and its users leave it so. */
  readonly zeroed?: boolean;
  /** What it starts with, and keeps. */
  readonly contents?: ArrayBufferView;
}

/** What must exist before a call can run. */
export interface Needs {
  readonly sources: readonly string[];
  readonly slots: readonly Slot[];
}

/** The programs and buffers that calls share. */
export class Workspace {
  /** Counts the moves of a slot to a larger buffer, each of which outdates earlier commands. */
  generation = 0;
  readonly #backend: Backend;
  readonly #programs = new Map<string, Program>();
  readonly #compiling = new Map<string, Promise<void>>();
  readonly #buffers = new Map<string, DeviceBuffer>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  stockNow({ sources, slots }: Needs, immediate: Immediate): void {
    for (const source of sources) {
      if (!this.#programs.has(source)) this.#programs.set(source, immediate.compile(source));
    }
    for (const slot of slots) {
      // An encoder may still hold an outgrown buffer, so that is left to the garbage collector.
      if (this.#lacks(slot)) this.#install(slot, immediate.allocate(this.#roomFor(slot)));
    }
  }

  async compile({ sources }: Needs): Promise<void> {
    await Promise.all(sources.map((source) => this.#compileOnce(source)));
  }

  /** No call may run meanwhile, as outgrown buffers are freed. */
  async allocate({ slots }: Needs): Promise<void> {
    for (const slot of slots) {
      if (!this.#lacks(slot)) continue;
      const outgrown = this.#buffers.get(slot.name);
      this.#install(slot, await this.#backend.allocate(this.#roomFor(slot), slot.zeroed));
      outgrown?.dispose();
    }
  }

  program(source: string): Program {
    return stocked(this.#programs.get(source));
  }

  range({ name, bytes }: Slot): BufferRange {
    return { buffer: stocked(this.#buffers.get(name)), offset: 0, bytes };
  }

  dispose(): void {
    for (const resources of [this.#programs, this.#buffers]) {
      for (const resource of resources.values()) resource.dispose();
      resources.clear();
    }
  }

  #compileOnce(source: string): Promise<void> | undefined {
    if (this.#programs.has(source)) return undefined;
    const compiling =
      this.#compiling.get(source) ??
      this.#backend.device
        .compile(source)
        .then((program) => void this.#programs.set(source, program))
        .finally(() => this.#compiling.delete(source));
    this.#compiling.set(source, compiling);
    return compiling;
  }

  #lacks({ name, bytes }: Slot): boolean {
    return (this.#buffers.get(name)?.bytes ?? -1) < bytes;
  }

  /** Grows by half at least, so that a size which creeps up is seldom allocated again. */
  #roomFor({ name, bytes }: Slot): number {
    const grown = 1.5 * (this.#buffers.get(name)?.bytes ?? 0);
    const ample = Math.min(grown, this.#backend.device.info.limits.bufferBytes - 4);
    return 4 * Math.ceil(Math.max(4, bytes, ample) / 4);
  }

  #install({ name, contents }: Slot, buffer: DeviceBuffer): void {
    if (contents) this.#backend.device.write({ buffer, offset: 0, bytes: buffer.bytes }, contents);
    if (this.#buffers.has(name)) this.generation++;
    this.#buffers.set(name, buffer);
  }
}

function stocked<Resource>(resource: Resource | undefined): Resource {
  if (!resource) throw new Error("the workspace is not ready");
  return resource;
}
