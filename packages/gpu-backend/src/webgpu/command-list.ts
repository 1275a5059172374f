import type { BufferRange, Command, CommandList, Dispatch } from "../device.js";
import { readTargets } from "../read-targets.js";
import { bindingAlignment, gpuBufferOf, roundUp, usage } from "./buffers.js";
import { encodePass } from "./clocks.js";
import { asDispatch } from "./dispatches.js";
import type { FaultMonitor } from "./faults.js";
import { hasten } from "./hasten.js";
import { type EntryPoint, entryPointOf } from "./program.js";
import { scalarWords } from "./scalar-arena.js";

/** A bind group, with a place of its own for scalars. It serves any dispatch that binds alike. */
interface Binding {
  readonly entry: EntryPoint;
  readonly resources: readonly GPUBufferBinding[];
  readonly group: GPUBindGroup | undefined;
  /** Where its scalars lie in the uniform buffer. */
  readonly offset: number;
  readonly end: number;
  dispatch: Dispatch;
}

/**
 * A command list on WebGPU: one pass, and one submission. Since the list submits its own work, it
 * may overwrite scalars, so a dispatch that changes only in its sizes keeps its bind group.
 */
export class PassList implements CommandList {
  readonly #device: GPUDevice;
  readonly #faults: FaultMonitor;
  #bindings: Binding[] = [];
  /** Those of earlier dispatches, the latest first. Callers often take turns between buffers. */
  #spare: Binding[] = [];
  #uniforms: GPUBuffer | undefined;
  /** The host's copy of the uniform buffer, which is given out from its start. */
  #words = new Int32Array();
  #usedBytes = 0;
  #empty: GPUBuffer[] = [];
  #staging: GPUBuffer | undefined;

  constructor(device: GPUDevice, faults: FaultMonitor) {
    this.#device = device;
    this.#faults = faults;
  }

  set(commands: readonly Command[]): void {
    const dispatches = commands.map(asDispatch);
    this.#faults.defer(() => {
      if (!this.#uniforms || !this.#bind(dispatches, this.#uniforms)) this.#bindAfresh(dispatches);
    });
  }

  submit(reads: readonly BufferRange[]): Promise<ArrayBuffer[]> {
    return this.#faults.perform(async () => {
      const encoder = encodePass(this.#device, (pass) => {
        for (const { entry, group, dispatch } of this.#bindings) {
          pass.setPipeline(entry.pipeline);
          if (group) pass.setBindGroup(0, group);
          pass.dispatchWorkgroups(...dispatch.grid);
        }
      });
      const size = reads.reduce((sum, { bytes }) => sum + roundUp(bytes, 4), 0);
      const staging = this.#takeStaging(size);
      let end = 0;
      const starts = reads.map((range) => {
        const start = end;
        end += roundUp(range.bytes, 4);
        encoder.copyBufferToBuffer(gpuBufferOf(range), range.offset, staging, start, end - start);
        return start;
      });
      this.#device.queue.submit([encoder.finish()]);
      const copies = size > 0 ? await this.#read(staging, size, reads, starts) : readTargets(reads);
      this.#staging?.destroy();
      this.#staging = staging;
      return copies.map(({ buffer }) => buffer);
    });
  }

  dispose(): void {
    for (const buffer of [this.#uniforms, this.#staging, ...this.#empty]) buffer?.destroy();
  }

  async #read(
    staging: GPUBuffer,
    size: number,
    reads: readonly BufferRange[],
    starts: readonly number[],
  ): Promise<Uint8Array<ArrayBuffer>[]> {
    // A browser sends the request off in a microtask, which must come before the host is busy.
    const mapping = staging.mapAsync(usage.mapRead, 0, size);
    const copies = await Promise.resolve(reads).then(readTargets);
    await hasten(this.#device, mapping);
    const mapped = staging.getMappedRange(0, size);
    for (const [at, copy] of copies.entries()) {
      copy.set(new Uint8Array(mapped, starts[at], copy.length));
    }
    staging.unmap();
    return copies;
  }

  /** Takes it away, since another submission may come while it is mapped. */
  #takeStaging(size: number): GPUBuffer {
    const kept = this.#staging;
    this.#staging = undefined;
    if (kept && kept.size >= size) return kept;
    kept?.destroy();
    return this.#device.createBuffer({ size, usage: usage.mapRead | usage.copyTarget });
  }

  /** Leaves room for the scalars of twice as many further bind groups. */
  #bindAfresh(dispatches: readonly Dispatch[]): void {
    const slots = dispatches.map((one) => roundUp(4 * one.arguments.length, bindingAlignment));
    const size = 3 * slots.reduce((sum, bytes) => sum + bytes, 0);
    this.#uniforms?.destroy();
    this.#uniforms = this.#device.createBuffer({ size, usage: usage.uniform | usage.copyTarget });
    this.#words = new Int32Array(size / 4);
    [this.#usedBytes, this.#bindings, this.#spare] = [0, [], []];
    this.#bind(dispatches, this.#uniforms);
  }

  /** Gives up if the uniform buffer is full. */
  #bind(dispatches: readonly Dispatch[], uniforms: GPUBuffer): boolean {
    // Most dispatches stay where they were, and only the others have to be looked up.
    const earlier = this.#bindings;
    const isInPlace = (at: number): boolean => earlier[at]?.dispatch === dispatches[at];
    const arriving = new Set(dispatches.filter((_, at) => !isInPlace(at)));
    const leaving = earlier.filter((_, at) => !isInPlace(at));
    const displaced = new Map(leaving.map((binding) => [binding.dispatch, binding]));
    const kept = dispatches.map((one, at) => (isInPlace(at) ? earlier[at] : displaced.get(one)));
    const isSpare = ({ dispatch }: Binding): boolean => !arriving.has(dispatch);
    this.#spare.unshift(...leaving.filter(isSpare));
    const bindings: Binding[] = [];
    let [start, end] = [Number.POSITIVE_INFINITY, 0];
    for (const [at, dispatch] of dispatches.entries()) {
      const binding = kept[at] ?? this.#rebind(dispatch, uniforms);
      if (!binding) return false;
      bindings.push(binding);
      if (!kept[at]) [start, end] = [Math.min(start, binding.offset), Math.max(end, binding.end)];
    }
    this.#bindings = bindings;
    if (start < end)
      this.#device.queue.writeBuffer(uniforms, start, this.#words.buffer, start, end - start);
    return true;
  }

  #rebind(dispatch: Dispatch, uniforms: GPUBuffer): Binding | undefined {
    const spare = this.#spare;
    const entry = entryPointOf(dispatch);
    const resources = this.#resourcesOf(dispatch, entry);
    const words = scalarWords(dispatch.arguments);
    const at = spare.findIndex((one) => one.entry === entry && areAlike(one.resources, resources));
    let [binding] = at < 0 ? [] : spare.splice(at, 1);
    if (!binding) {
      const [offset, size] = [this.#usedBytes, roundUp(4 * words.length, 16)];
      this.#usedBytes += roundUp(size, bindingAlignment);
      if (this.#usedBytes > uniforms.size) return undefined;
      const all = size > 0 ? [...resources, { buffer: uniforms, offset, size }] : resources;
      const entries = all.map((resource, binding) => ({ binding, resource }));
      const group = all[0] && this.#device.createBindGroup({ layout: entry.layout(), entries });
      binding = { entry, resources, group, offset, end: offset + size, dispatch };
    }
    binding.dispatch = dispatch;
    this.#words.set(words, binding.offset / 4);
    return binding;
  }

  /** Where a kernel cannot tell, a range is bound to its buffer's end, so that it may grow. */
  #resourcesOf({ arguments: given }: Dispatch, { seesLengths }: EntryPoint): GPUBufferBinding[] {
    const ranges = given.filter((one) => "range" in one).map(({ range }) => range);
    return ranges.map((range, at) => {
      // An empty binding is invalid, but an empty operand is not.
      if (range.bytes === 0) {
        this.#empty[at] ??= this.#device.createBuffer({ size: 256, usage: usage.storage });
        return { buffer: this.#empty[at] };
      }
      const [buffer, { offset }] = [gpuBufferOf(range), range];
      const rest = roundUp(range.buffer.bytes - offset, 4);
      const mayGrow =
        !seesLengths &&
        rest <= this.#device.limits.maxStorageBufferBindingSize &&
        ranges.every((other) => other.buffer !== range.buffer || other.offset === offset);
      return { buffer, offset, size: mayGrow ? rest : roundUp(range.bytes, 4) };
    });
  }
}

function areAlike(some: readonly GPUBufferBinding[], others: readonly GPUBufferBinding[]): boolean {
  return some.every(({ buffer, offset, size }, at) => {
    const other = others[at];
    return buffer === other?.buffer && offset === other.offset && size === other.size;
  });
}
