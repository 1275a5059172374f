import type { BufferRange, Command, Device, DeviceBuffer, Program } from "@kernelpick/gpu-backend";
import type { Call } from "../calls.js";
import type { Choice } from "../runtime.js";

/** All that single calls need of a device. */
export type BasicDevice = Pick<Device, "info" | "write" | "read" | "compile" | "run">;

/** Starts a call's commands, and gives what the call returns. */
export type Launch = (encoder: Call["encoder"]) => Promise<Choice>;

/** Makes resources without waiting, so that a call never falls behind its caller's own commands. */
export interface Immediate {
  compile(source: string): Program;
  /** The buffer starts as zeros. */
  allocate(bytes: number): DeviceBuffer;
}

/** How the runtime reaches a device, and the caller's buffers on it. */
export interface Backend<Reached extends BasicDevice = BasicDevice> {
  readonly device: Reached;
  readonly immediate?: Immediate;
  allocate(bytes: number, zeroed?: boolean): Promise<DeviceBuffer>;
  /** A copy as a command, on a device that needs no kernel for one. */
  copy?(from: BufferRange, to: BufferRange): Command;
  /** The caller's buffer, or what is wrong with it. */
  bufferOf(data: object): DeviceBuffer | string;
  /** Readies commands to be launched any number of times. */
  prepare(commands: readonly Command[], outcome: Promise<Choice>): Launch;
}
