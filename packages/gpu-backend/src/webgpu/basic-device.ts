import type { BufferRange, Command, Device, DeviceBuffer, DeviceInfo, Program } from "../device.js";
import { DeviceError } from "../device-error.js";
import { checkFits, checkSize } from "../range-checks.js";
import { gpuBufferOf, readMapped, roundUp, usage, WebGpuBuffer } from "./buffers.js";
import { encodePass } from "./clocks.js";
import { describeDevice } from "./describe.js";
import { asDispatch, prepareOwned } from "./dispatches.js";
import { FaultMonitor } from "./faults.js";
import { compileProgram } from "./program.js";
import { WordWriter } from "./word-writer.js";

/**
 * A WebGPU device that records nothing, for bundles that must be small.
 * @internal
 */
export class BasicWebGpuDevice implements Omit<Device, "record"> {
  readonly info: DeviceInfo;
  protected readonly gpu: GPUDevice;
  readonly #owned: boolean;
  protected readonly faults: FaultMonitor;
  #wordWriter: WordWriter | undefined;

  /** In a browser, the compiler is the browser's own. */
  constructor(device: GPUDevice, { owned, compiler }: { owned: boolean; compiler?: string }) {
    this.info = describeDevice(device, compiler ?? globalThis.navigator?.userAgent ?? "");
    this.gpu = device;
    this.#owned = owned;
    this.faults = new FaultMonitor(device);
  }

  async allocate(bytes: number): Promise<DeviceBuffer> {
    checkSize(bytes);
    const { bufferBytes } = this.info.limits;
    if (bytes > bufferBytes) {
      throw new DeviceError("out-of-memory", `a buffer holds ${bufferBytes} bytes, not ${bytes}`);
    }
    const flags = usage.storage | usage.copySource | usage.copyTarget;
    return this.faults.attempt("out-of-memory", async () => {
      const gpuBuffer = this.gpu.createBuffer({ size: roundUp(bytes, 4), usage: flags });
      return new WebGpuBuffer(gpuBuffer, bytes);
    });
  }

  write(range: BufferRange, data: ArrayBufferView): void {
    checkFits(data.byteLength, range);
    const view = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    // Dawn under Node crashes on shared memory.
    const bytes = view.buffer instanceof ArrayBuffer ? view : view.slice();
    const whole = bytes.length - (bytes.length % 4);
    this.faults.defer(() => {
      this.gpu.queue.writeBuffer(gpuBufferOf(range), range.offset, bytes, 0, whole);
      if (whole === bytes.length) return;
      const tail = bytes.subarray(whole);
      const word = tail.reduceRight((higher, byte) => (higher << 8) | byte, 0);
      const lastWord = { ...range, offset: range.offset + whole, bytes: 4 };
      this.#words().fill(lastWord, word, ~0 << (8 * tail.length));
    });
  }

  read(range: BufferRange): Promise<ArrayBuffer> {
    return this.faults.perform(async () => {
      const size = roundUp(range.bytes, 4);
      const staging = this.gpu.createBuffer({ size, usage: usage.mapRead | usage.copyTarget });
      try {
        this.#copy(gpuBufferOf(range), range.offset, staging, 0, size);
        return await readMapped(staging, range.bytes);
      } finally {
        staging.destroy();
      }
    });
  }

  copy(from: BufferRange, to: BufferRange): void {
    checkFits(from.bytes, to);
    const [source, target, size] = [gpuBufferOf(from), gpuBufferOf(to), from.bytes];
    this.faults.defer(() => {
      if (source !== target) return this.#copy(source, from.offset, target, to.offset, size);
      // WebGPU refuses a copy within one buffer.
      const relay = this.gpu.createBuffer({ size, usage: usage.copySource | usage.copyTarget });
      this.#copy(source, from.offset, relay, 0, size);
      this.#copy(relay, 0, target, to.offset, size);
      relay.destroy();
    });
  }

  fill(range: BufferRange, word: number): void {
    this.faults.defer(() => this.#words().fill(range, word));
  }

  compile(source: string): Promise<Program> {
    return this.faults.attempt("compile-failed", () => compileProgram(this.gpu, source));
  }

  run(commands: readonly Command[]): Promise<void> {
    return this.faults.perform(async () => {
      const dispatches = prepareOwned(this.gpu, commands.map(asDispatch));
      this.gpu.queue.submit([encodePass(this.gpu, dispatches.encode).finish()]);
      dispatches.dispose();
      await this.gpu.queue.onSubmittedWorkDone();
    });
  }

  dispose(): void {
    this.#wordWriter?.dispose();
    if (this.#owned) this.gpu.destroy();
  }

  #words(): WordWriter {
    this.#wordWriter ??= new WordWriter(this.gpu);
    return this.#wordWriter;
  }

  #copy(source: GPUBuffer, from: number, target: GPUBuffer, to: number, bytes: number): void {
    const encoder = this.gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(source, from, target, to, bytes);
    this.gpu.queue.submit([encoder.finish()]);
  }
}
