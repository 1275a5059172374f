import type { Runner } from "@kernelpick/autotune";
import { startBestRunner, startSiblings } from "@kernelpick/autotune/node";
import type { Backend } from "@kernelpick/gpu-backend";
import { sameDevice } from "@kernelpick/kernel-cache-nearest";
import { Option } from "commander";
import type { DevicePool, DevicePools } from "./device-pool.js";
import { note } from "./output.js";
import { backendsFor, type OwnKernels } from "./own-kernels.js";

/** What `--backend`, `--devices`, `--cache` and `--between` add to a command's options. */
export interface DeviceFlags {
  readonly backend: Backend | "auto";
  readonly devices?: "first" | "all";
  readonly cache: "cold" | "warm";
  readonly between?: boolean;
}

export const backendOption: Option = new Option(
  "--backend <name>",
  "auto is CUDA, else WebGPU on real hardware, else WebAssembly",
)
  .choices(["auto", "cuda", "webgpu", "wasm"])
  .default("auto");

export const devicesOption: Option = new Option(
  "--devices <which>",
  "use this machine's first CUDA card, or all of them",
).choices(["first", "all"]);

export const cacheOption: Option = new Option(
  "--cache <mode>",
  "time with operands rotated past the memory cache, or left in it",
)
  .choices(["cold", "warm"])
  .default("cold");

export const betweenOption: Option = new Option(
  "--between",
  "time with a small foreign kernel between calls, as inside another framework",
);

/** The back ends that will do; nothing if any will. */
export function wantedBackends(
  { backend }: Pick<DeviceFlags, "backend">,
  own: OwnKernels,
): Backend[] | undefined {
  return backend === "auto" ? backendsFor(own) : [backend];
}

/** Opens the devices that the flags ask for, and says which they are. */
export async function openRunners(
  flags: Omit<DeviceFlags, "cache">,
  own: OwnKernels,
): Promise<[Runner, ...Runner[]]> {
  const { modules } = own;
  const first = await startBestRunner({ among: wantedBackends(flags, own), modules });
  const { backend } = first.device;
  const others = flags.devices === "all" ? await startSiblings({ backend, modules }) : [];
  for (const { device } of [first, ...others]) {
    note(`Using ${backend}: ${device.name}${device.software ? ", imitated on the CPU" : ""}`);
  }
  return [first, ...others];
}

/** Sorts this machine's runners by their kind of device. */
export function localPools(runners: readonly Runner[]): DevicePools {
  const pools = runners.flatMap((first, index): DevicePool[] => {
    const isAlike = ({ device }: Runner): boolean => sameDevice(device, first.device);
    if (runners.findIndex(isAlike) < index) return [];
    return [{ runners: [first, ...runners.slice(index + 1).filter(isAlike)] }];
  });
  return {
    pools,
    async close(): Promise<void> {
      for (const runner of runners) runner.close();
    },
  };
}
