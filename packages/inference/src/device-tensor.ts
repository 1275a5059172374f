import { type Device, type DeviceBuffer, rangeOf } from "@kernelpick/gpu-backend";
import { webGpuBuffer } from "@kernelpick/gpu-backend/webgpu";
import { bytesFor, dataTypes, product } from "./data-types.js";
import { type DeviceValue, type HostValue, runsBetween } from "./device/values.js";
import { SessionError } from "./errors.js";
import type { DataType, DeviceTensor, Tensor, TensorData } from "./tensor.js";

/** The session that a tensor's memory belongs to. */
export interface Owner {
  /** The device as the caller gave it. */
  readonly origin: GPUDevice | Device;
  readonly device: Device;
  readonly isReleased: boolean;
}

/** One wrapper for each buffer, so that a buffer which is fed again is seen to be the same. */
const wrappers = new WeakMap<GPUBuffer, DeviceBuffer>();

export function deviceBufferOf(buffer: GPUBuffer | DeviceBuffer): DeviceBuffer {
  if (!("mapState" in buffer)) return buffer;
  const wrapper = wrappers.get(buffer) ?? webGpuBuffer(buffer);
  wrappers.set(buffer, wrapper);
  return wrapper;
}

export function hostTensor({ type, dims, bytes, isFresh }: HostValue): Tensor {
  const { name, array } = dataTypes[type];
  const own = isFresh ? bytes : new Uint8Array(bytes);
  return { type: name, dims, data: new array(own.buffer as ArrayBuffer) };
}

export class KeptTensor implements DeviceTensor {
  readonly type: DataType;
  readonly dims: readonly number[];
  readonly #value: DeviceValue;
  readonly #owner: Owner;

  constructor(value: DeviceValue, owner: Owner) {
    this.type = dataTypes[value.type].name;
    this.dims = [...value.dims];
    this.#value = value;
    this.#owner = owner;
  }

  /** The tensor for a run on some device to hold, or what is wrong with it. */
  shareWith({ origin }: Owner): DeviceValue | string {
    if (origin !== this.#owner.origin) return "lies on another device";
    return this.#fault() ?? this.#value.share();
  }

  async getData(): Promise<TensorData[DataType]> {
    const value = this.#live();
    return hostTensor(value.fromRange(await this.#owner.device.read(value.range))).data;
  }

  copyTo(buffer: GPUBuffer | DeviceBuffer): void {
    const { allocation, type, dims, room } = this.#live();
    const [{ device }, target] = [this.#owner, deviceBufferOf(buffer)];
    const needed = bytesFor(type, product(dims));
    if (target.bytes < needed) {
      throw new SessionError(
        `the tensor takes ${needed} bytes, and the buffer has ${target.bytes}`,
      );
    }
    const runs = runsBetween(type, room, dims);
    const word = device.info.backend === "webgpu" ? 4 : 1;
    if (runs.some(({ from, to }) => from % word !== 0 || to % word !== 0)) {
      throw new SessionError("WebGPU copies whole words, and this cache's rows end within one");
    }
    for (const run of runs) {
      const bytes = word * Math.ceil(run.bytes / word);
      device.copy(rangeOf(allocation.buffer, run.from, bytes), rangeOf(target, run.to, bytes));
    }
  }

  dispose(): void {
    this.#value.release();
  }

  #fault(): string | undefined {
    if (this.#owner.isReleased) return "belongs to a session that has been released";
    return this.#value.isLive ? undefined : "has been disposed of";
  }

  #live(): DeviceValue {
    const fault = this.#fault();
    if (fault) throw new SessionError(`the tensor ${fault}`);
    return this.#value;
  }
}
