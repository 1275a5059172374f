import { type Device, DeviceError } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { requestWebGpuDevice, webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { keptBusy } from "./keep-busy.js";
import { withSteadyClock } from "./steady-clock.js";

/** A `GPUDevice` cannot go to a worker, but this is enough to open its like there. */
interface Likeness {
  readonly adapter: string;
  readonly features: readonly GPUFeatureName[];
  readonly limits: Readonly<Record<string, number>>;
}

/** The first message that a trial worker gets: which device to open. */
export interface DeviceWish {
  readonly backend: "webgpu" | "wasm";
  readonly like?: Likeness;
}

export function likenessOf({ adapterInfo, features, limits }: GPUDevice): Likeness {
  const values: Record<string, number> = {};
  // The limits are getters of the prototype, which `Object.entries` would miss.
  for (const name in limits) values[name] = Reflect.get(limits, name);
  return {
    adapter: adapterName(adapterInfo),
    features: [...features] as GPUFeatureName[],
    limits: values,
  };
}

export async function openDevice({ backend, like }: DeviceWish): Promise<Device> {
  if (backend === "wasm") return withSteadyClock(await openWasmDevice());
  if (!navigator.gpu) throw new DeviceError("unavailable", "this browser offers no WebGPU here");
  const device = await (like ? openLike(like) : requestWebGpuDevice(navigator.gpu));
  return withSteadyClock(device.info.software ? device : await keptBusy(device));
}

/** A laptop may have two GPUs, and the application's is the one to tune. */
async function openLike({ adapter: name, features, limits }: Likeness): Promise<Device> {
  for (const powerPreference of ["high-performance", "low-power"] as const) {
    const adapter = await navigator.gpu.requestAdapter({ powerPreference });
    if (!adapter || adapterName(adapter.info) !== name) continue;
    const clock = adapter.features.has("timestamp-query") ? (["timestamp-query"] as const) : [];
    const requiredFeatures = [...new Set([...features, ...clock])];
    return webGpuDevice(await adapter.requestDevice({ requiredFeatures, requiredLimits: limits }));
  }
  throw new DeviceError("unavailable", "the given device's adapter is not offered to workers");
}

function adapterName({ vendor, architecture, device }: GPUAdapterInfo): string {
  return [vendor, architecture, device].join();
}
