import type { Device } from "@kernelpick/gpu-backend";
import type { Runtime } from "@kernelpick/runtime";
import type { Memory } from "./memory.js";

/** What all the plans of a session run with. */
export interface Context {
  readonly device: Device;
  readonly runtime: Runtime;
  readonly memory: Memory;
}
