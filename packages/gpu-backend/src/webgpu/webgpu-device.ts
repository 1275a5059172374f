import type {
  BufferRange,
  Command,
  CommandList,
  Device,
  DeviceBuffer,
  Recording,
} from "../device.js";
import { DeviceError } from "../device-error.js";
import { checkFits, checkSize } from "../range-checks.js";
import { BasicWebGpuDevice } from "./basic-device.js";
import { gpuBufferOf, roundUp, usage, WebGpuBuffer } from "./buffers.js";
import { bestClock } from "./clocks.js";
import { PassList } from "./command-list.js";
import { asDispatch, prepareOwned } from "./dispatches.js";
import { hasten } from "./hasten.js";
import { WordWriter } from "./word-writer.js";

/**
 * Presents the caller's `GPUDevice` as a {@link Device}, with the features and limits that it has
 * enabled. Disposing of the result leaves the `GPUDevice` alive.
 *
 * @param gpuDevice - A device that you have opened.
 * @example
 * ```js
 * import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const adapter = await navigator.gpu.requestAdapter();
 * if (!adapter) throw new Error("this browser offers no GPU");
 * const device = webGpuDevice(await adapter.requestDevice());
 * console.log(device.info.limits.threadsPerGroup); // → 256
 * ```
 */
export function webGpuDevice(gpuDevice: GPUDevice): Device {
  return new WebGpuDevice(gpuDevice, { owned: false });
}

export class WebGpuDevice extends BasicWebGpuDevice implements Device {
  readonly #owned: boolean;
  #wordWriter: WordWriter | undefined;

  constructor(device: GPUDevice, { owned, compiler }: { owned: boolean; compiler?: string }) {
    super(device, compiler);
    this.#owned = owned;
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

  copy(from: BufferRange, to: BufferRange): void {
    checkFits(from.bytes, to);
    const [source, target, size] = [gpuBufferOf(from), gpuBufferOf(to), from.bytes];
    this.faults.defer(() => {
      if (source !== target) return this.submitCopy(source, from.offset, target, to.offset, size);
      // WebGPU refuses a copy within one buffer.
      const relay = this.gpu.createBuffer({ size, usage: usage.copySource | usage.copyTarget });
      this.submitCopy(source, from.offset, relay, 0, size);
      this.submitCopy(relay, 0, target, to.offset, size);
      relay.destroy();
    });
  }

  fill(range: BufferRange, word: number): void {
    this.faults.defer(() => this.#words().fill(range, word));
  }

  record(commands: readonly Command[]): Promise<Recording> {
    return this.faults.perform(async () => {
      const dispatches = prepareOwned(this.gpu, commands.map(asDispatch));
      const clock = bestClock(this.gpu);
      return {
        measureMicros: (): Promise<number> =>
          this.#hastened(this.faults.perform(() => clock.measureMicros(dispatches.encode))),
        dispose(): void {
          dispatches.dispose();
          clock.dispose();
        },
      };
    });
  }

  override read(range: BufferRange): Promise<ArrayBuffer> {
    return this.#hastened(super.read(range));
  }

  createCommandList(): CommandList {
    return new PassList(this.gpu, this.faults);
  }

  dispose(): void {
    this.#wordWriter?.dispose();
    if (this.#owned) this.gpu.destroy();
  }

  protected override writeTail(range: BufferRange, word: number): void {
    this.#words().fill({ ...range, bytes: 4 }, word, ~0 << (8 * range.bytes));
  }

  async #hastened<Result>(awaited: Promise<Result>): Promise<Result> {
    await hasten(this.gpu, awaited);
    return awaited;
  }

  #words(): WordWriter {
    this.#wordWriter ??= new WordWriter(this.gpu);
    return this.#wordWriter;
  }
}
