import type { Command, Device, DeviceBuffer, Program } from "@kernelpick/gpu-backend";
import type { Call } from "../calls.js";

/** Starts a call's commands. It gives nothing where there is nothing to wait for. */
export type Launch = (encoder: Call["encoder"]) => Promise<void> | undefined;

/** Makes resources without waiting, so that a call never falls behind its caller's own commands. */
export interface Immediate {
  compile(source: string): Program;
  allocate(bytes: number): DeviceBuffer;
}

/** How the runtime reaches a device, and the caller's buffers on it. */
export interface Backend {
  readonly device: Device;
  readonly immediate?: Immediate;
  /** The caller's buffer, or what is wrong with it. */
  bufferOf(data: object): DeviceBuffer | string;
  /** Readies commands to be launched any number of times. */
  prepare(commands: readonly Command[]): Launch;
}
