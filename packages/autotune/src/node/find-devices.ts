import { type Backend, DeviceError, type DeviceInfo } from "@kernelpick/gpu-backend";
import { instruments, traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Runner } from "../runner/runner.js";
import { type RunnerOptions, startRunner } from "./start-runner.js";

/** The devices of this machine. */
export interface DeviceList {
  /** Each with the `index` that opens it, best back end first. */
  readonly devices: readonly (DeviceInfo & { readonly index: number })[];
  /** The back ends that have no device, and why. */
  readonly unavailable: readonly { readonly backend: Backend; readonly reason: string }[];
}

const bestFirst = Object.keys(instruments) as Backend[];

/**
 * Opens every device in a child process, so that a broken driver harms nothing.
 *
 * @example
 * ```js
 * import { listDevices } from "@kernelpick/autotune/node";
 *
 * const { devices, unavailable } = await listDevices();
 * for (const { backend, name } of devices) console.log(backend, name);
 * for (const { backend, reason } of unavailable) console.log(backend, reason);
 * ```
 */
export async function listDevices(): Promise<DeviceList> {
  const lists = await Promise.all(bestFirst.map(listBackend));
  return {
    devices: lists.flatMap(({ devices }) => devices),
    unavailable: lists.flatMap(({ unavailable }) => unavailable),
  };
}

async function listBackend(backend: Backend): Promise<DeviceList> {
  const first = await startRunner({ backend }).catch(reasonOf);
  if (typeof first === "string") return { devices: [], unavailable: [{ backend, reason: first }] };
  const runners = [first, ...(await startSiblings({ backend }))];
  for (const runner of runners) runner.close();
  return { devices: runners.map(({ device }, index) => ({ ...device, index })), unavailable: [] };
}

/**
 * A runner for each of a back end's devices after the first. Only CUDA tells of more than one.
 * @internal
 */
export async function startSiblings(options: Omit<RunnerOptions, "index">): Promise<Runner[]> {
  const runners: Runner[] = [];
  while (traitsOf(options).indexed) {
    const runner = await startRunner({ ...options, index: runners.length + 1 }).catch(reasonOf);
    if (typeof runner === "string") break;
    runners.push(runner);
  }
  return runners;
}

/**
 * A runner on CUDA, else on WebGPU with real hardware, else on WebAssembly.
 *
 * @param options - The back ends to choose among, and the modules of your own kernels.
 * @example
 * ```js
 * import { startBestRunner } from "@kernelpick/autotune/node";
 *
 * const runner = await startBestRunner();
 * console.log(runner.device.backend, runner.device.name);
 * runner.close();
 * ```
 */
export async function startBestRunner(
  options: Omit<RunnerOptions, "backend"> & {
    /** The back ends that may be chosen; all by default. */
    readonly among?: readonly Backend[];
  } = {},
): Promise<Runner> {
  const allowed = bestFirst.filter((backend) => options.among?.includes(backend) ?? true);
  const reasons: string[] = [];
  for (const backend of allowed) {
    const runner = await startRunner({ ...options, backend }).catch(reasonOf);
    if (typeof runner === "string") reasons.push(`${backend} is unavailable: ${runner}`);
    else if (!runner.device.software || backend === allowed.at(-1)) return runner;
    else runner.close();
  }
  throw new DeviceError("unavailable", reasons.join("; "));
}

function reasonOf(error: unknown): string {
  if (error instanceof DeviceError) return error.message;
  throw error;
}
