import type { Runner } from "@kernelpick/autotune";
import { startBestRunner } from "@kernelpick/autotune/node";
import type { Backend } from "@kernelpick/gpu-backend";
import { Option } from "commander";
import { note } from "./output.js";
import { type Assignment, backendsFor } from "./own-kernels.js";

/** What `--backend` and `--cache` add to a command's options. */
export interface DeviceFlags {
  readonly backend: Backend | "auto";
  readonly cache: "cold" | "warm";
}

export const backendOption: Option = new Option(
  "--backend <name>",
  "auto is CUDA, else WebGPU on real hardware, else WebAssembly",
)
  .choices(["auto", "cuda", "webgpu", "wasm"])
  .default("auto");

export const cacheOption: Option = new Option(
  "--cache <mode>",
  "time with operands rotated past the memory cache, or left in it",
)
  .choices(["cold", "warm"])
  .default("cold");

/** Opens the device that `--backend` asks for, and says which it is. */
export async function openRunner(
  backend: DeviceFlags["backend"],
  assignment: Assignment,
): Promise<Runner> {
  const among = backend === "auto" ? backendsFor(assignment) : [backend];
  const runner = await startBestRunner({ among, modules: assignment.modules });
  const { device } = runner;
  note(`Using ${device.backend}: ${device.name}${device.software ? ", imitated on the CPU" : ""}`);
  return runner;
}
