import type { BufferRange, Command, CommandList, Device, Program, Recording } from "../device.js";
import { DeviceError } from "../device-error.js";
import { checkFits, checkSize } from "../range-checks.js";
import { compilerFor } from "./choose-compiler.js";
import { GraphList } from "./command-list.js";
import type { CudaCompilerOptions } from "./compiler.js";
import { describeCard } from "./describe.js";
import { type Driver, ignoringFaults, loadDriver } from "./driver.js";
import { recordGraph } from "./graph.js";
import { Launcher } from "./launcher.js";
import { addressOf, type CudaBuffer } from "./memory.js";
import { CudaModule } from "./module.js";
import { receiveHandle, receiveInteger } from "./native.js";

/** An NVIDIA GPU, driven through its primary context. */
export interface CudaDevice extends Device {
  /** The `CUstream` that all its work is put on. */
  readonly stream: bigint;
  /** The contents are undefined until written. */
  allocate(bytes: number): Promise<CudaBuffer>;
}

/** Which card to open, and how. */
export interface CudaDeviceOptions extends CudaCompilerOptions {
  /** The card's position among the visible ones; 0 by default. */
  readonly index?: number;
}

const nonBlockingStream = 1;

/**
 * How many cards the driver sees. Throws a {@link DeviceError} if there is no driver.
 *
 * @example
 * ```js
 * import { countCudaDevices, openCudaDevice } from "@kernelpick/gpu-backend/cuda";
 *
 * for (let index = 0; index < countCudaDevices(); index++) {
 *   const device = await openCudaDevice({ index });
 *   console.log(device.info.name);
 *   device.dispose();
 * }
 * ```
 */
export function countCudaDevices(): number {
  return receiveInteger((count) => loadDriver().cuDeviceGetCount(count));
}

/**
 * Opens a card. Throws a {@link DeviceError} that says what is missing if it cannot.
 *
 * @param options - Which card to open, and the folder in which compiled kernels are kept.
 * @example
 * ```js
 * import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
 *
 * const device = await openCudaDevice();
 * console.log(device.info.name, device.info.architecture);
 * device.dispose();
 * ```
 */
export async function openCudaDevice(options: CudaDeviceOptions = {}): Promise<CudaDevice> {
  const { index = 0 } = options;
  const count = countCudaDevices();
  if (index >= count) {
    throw new DeviceError("unavailable", `there is no CUDA device ${index}; there are ${count}`);
  }
  const shared = loadDriver();
  const card = receiveInteger((found) => shared.cuDeviceGet(found, index));
  const context = receiveHandle((retained) => shared.cuDevicePrimaryCtxRetain(retained, card));
  const driver = inContext(shared, context);
  const described = describeCard(driver, card);
  const compiler = await compilerFor(driver, described, options).catch((error: unknown) => {
    ignoringFaults(() => shared.cuDevicePrimaryCtxRelease_v2(card));
    throw error;
  });
  const info = { ...described, compiler: compiler.version };
  const stream = receiveHandle((created) => driver.cuStreamCreate(created, nonBlockingStream));
  const launcher = new Launcher(driver, stream);

  function enqueue(commands: readonly Command[]): void {
    for (const command of commands) {
      if ("enqueue" in command) command.enqueue();
      else launcher.launch(command);
    }
  }

  return {
    info,
    stream,
    async allocate(bytes: number): Promise<CudaBuffer> {
      checkSize(bytes);
      let address = receiveHandle((made) => driver.cuMemAlloc_v2(made, Math.max(bytes, 1)));
      const dispose = (): void => {
        if (address !== 0n) ignoringFaults(() => driver.cuMemFree_v2(address));
        address = 0n;
      };
      return { address, bytes, dispose };
    },
    write(range: BufferRange, data: ArrayBufferView): void {
      checkFits(data.byteLength, range);
      const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
      // Pageable memory has been staged by the time the call returns, so the caller may reuse it.
      driver.cuMemcpyHtoDAsync_v2(addressOf(range), bytes, bytes.length, stream);
    },
    async read(range: BufferRange): Promise<ArrayBuffer> {
      const bytes = new Uint8Array(range.bytes);
      driver.cuMemcpyDtoHAsync_v2(bytes, addressOf(range), range.bytes, stream);
      driver.cuStreamSynchronize(stream);
      return bytes.buffer;
    },
    copy(from: BufferRange, to: BufferRange): void {
      checkFits(from.bytes, to);
      driver.cuMemcpyDtoDAsync_v2(addressOf(to), addressOf(from), from.bytes, stream);
    },
    fill(range: BufferRange, word: number): void {
      driver.cuMemsetD32Async(addressOf(range), word >>> 0, Math.floor(range.bytes / 4), stream);
    },
    async compile(source: string): Promise<Program> {
      return new CudaModule(driver, await compiler.compile(source, info.architecture));
    },
    async run(commands: readonly Command[]): Promise<void> {
      enqueue(commands);
      driver.cuStreamSynchronize(stream);
    },
    async record(commands: readonly Command[]): Promise<Recording> {
      return recordGraph(driver, stream, () => enqueue(commands));
    },
    createCommandList: (): CommandList => new GraphList(driver, stream, enqueue),
    dispose(): void {
      ignoringFaults(() => driver.cuStreamDestroy_v2(stream));
      ignoringFaults(() => shared.cuDevicePrimaryCtxRelease_v2(card));
    },
  };
}

/** The current context belongs to the thread, and another card may have been used since. */
function inContext(driver: Driver, context: bigint): Driver {
  const entered = Object.entries(driver).map(([name, call]) => [
    name,
    (...values: unknown[]): void => {
      driver.cuCtxSetCurrent(context);
      call(...values);
    },
  ]);
  return Object.fromEntries(entered);
}
