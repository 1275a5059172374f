import * as cuda from "../cuda/instruments.js";
import type { Backend, Device, DeviceInfo } from "../device.js";
import * as wasm from "../wasm/instruments.js";
import * as webgpu from "../webgpu/instruments.js";
import type { CeilingKernels } from "./ceiling-kernels.js";
import type { Codec, Probe } from "./probe.js";
import type { Traits } from "./traits.js";

/** What it takes to verify and time kernels on one back end. */
export interface Instruments {
  readonly traits: Traits;
  /** The kernels that show a device's greatest speeds. */
  ceilingKernels(device: DeviceInfo): CeilingKernels;
  /** Readies a device to fill and compare buffers. */
  openProbe(device: Device, codec: Codec): Promise<Probe>;
}

/** Each back end's instruments, the fastest back end first. */
export const instruments: Readonly<Record<Backend, Instruments>> = { cuda, webgpu, wasm };

/**
 * The traits of a device's back end.
 *
 * @param device - A device's `info`, or anything else that names a back end.
 * @example
 * ```js
 * import { traitsOf } from "@kernelpick/gpu-backend/instruments";
 *
 * console.log(traitsOf({ backend: "wasm" }).runsOnHost); // → true
 * ```
 */
export function traitsOf({ backend }: Pick<DeviceInfo, "backend">): Traits {
  return instruments[backend].traits;
}
