import type { Device, DeviceInfo } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { requestWebGpuDevice } from "@kernelpick/gpu-backend/webgpu";

export type Backend = "webgpu" | "wasm";

const described = new Map<Backend, DeviceInfo>();

export function openDevice(backend: Backend): Promise<Device> {
  return backend === "wasm" ? openWasmDevice() : requestWebGpuDevice(navigator.gpu);
}

export async function describeDevice(backend: Backend): Promise<DeviceInfo> {
  const known = described.get(backend);
  if (known) return known;
  const device = await openDevice(backend);
  described.set(backend, device.info);
  device.dispose();
  return device.info;
}
