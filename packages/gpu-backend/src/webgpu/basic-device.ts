import type { BufferRange, Command, DeviceInfo, Program } from "../device.js";
import { checkFits } from "../range-checks.js";
import { gpuBufferOf, readMapped, roundUp, usage } from "./buffers.js";
import { encodePass } from "./clocks.js";
import { describeDevice } from "./describe.js";
import { asDispatch, prepareOwned } from "./dispatches.js";
import { FaultMonitor } from "./faults.js";
import { compileProgram } from "./program.js";

/**
 * The part of a WebGPU device that takes arrays through kernels, for bundles that must be small.
 * @internal
 */
export class BasicWebGpuDevice {
  readonly info: DeviceInfo;
  protected readonly gpu: GPUDevice;
  protected readonly faults: FaultMonitor;

  /** In a browser, the compiler is the browser's own. */
  constructor(device: GPUDevice, compiler: string = globalThis.navigator?.userAgent ?? "") {
    this.info = describeDevice(device, compiler);
    this.gpu = device;
    this.faults = new FaultMonitor(device);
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
      const word = bytes.subarray(whole).reduceRight((higher, byte) => (higher << 8) | byte, 0);
      this.writeTail({ ...range, offset: range.offset + whole, bytes: bytes.length - whole }, word);
    });
  }

  read(range: BufferRange): Promise<ArrayBuffer> {
    return this.faults.perform(async () => {
      const size = roundUp(range.bytes, 4);
      const staging = this.gpu.createBuffer({ size, usage: usage.mapRead | usage.copyTarget });
      try {
        this.submitCopy(gpuBufferOf(range), range.offset, staging, 0, size);
        return await readMapped(staging, range.bytes);
      } finally {
        staging.destroy();
      }
    });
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

  /** Writes the first bytes of a word, and here spoils the rest. */
  protected writeTail(range: BufferRange, word: number): void {
    this.gpu.queue.writeBuffer(gpuBufferOf(range), range.offset, Int32Array.of(word));
  }

  protected submitCopy(
    source: GPUBuffer,
    from: number,
    target: GPUBuffer,
    to: number,
    bytes: number,
  ): void {
    const encoder = this.gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(source, from, target, to, bytes);
    this.gpu.queue.submit([encoder.finish()]);
  }
}
