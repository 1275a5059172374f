import type { Command, Device, DeviceBuffer, Program } from "@kernelpick/gpu-backend";
import type { Call } from "../calls.js";
import type { Choice } from "../runtime.js";

/** All that single calls need of a device. */
export type BasicDevice = Omit<Device, "record">;

/** Starts a call's commands, and gives what the call returns. */
export type Launch = (encoder: Call["encoder"]) => Promise<Choice>;

/** Makes resources without waiting, so that a call never falls behind its caller's own commands. */
export interface Immediate {
  compile(source: string): Program;
  allocate(bytes: number): DeviceBuffer;
}

/** How the runtime reaches a device, and the caller's buffers on it. */
export interface Backend<Reached extends BasicDevice = BasicDevice> {
  readonly device: Reached;
  readonly immediate?: Immediate;
  /** The caller's buffer, or what is wrong with it. */
  bufferOf(data: object): DeviceBuffer | string;
  /** Readies commands to be launched any number of times. */
  prepare(commands: readonly Command[], outcome: Promise<Choice>): Launch;
}
