import { type Device, DeviceError } from "@kernelpick/gpu-backend";
import type { CudaDevice } from "@kernelpick/gpu-backend/cuda";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Peer } from "../runner/peer.js";
import { cublasPeer } from "./cublas-peer.js";
import { cufftPeer } from "./cufft-peer.js";

const openers = new Map<string, (device: CudaDevice) => Promise<Peer>>([
  ["cublas", cublasPeer],
  ["cufft", cufftPeer],
]);

export async function openPeer(name: string, device: Device): Promise<Peer> {
  const open = traitsOf(device.info).libraries.includes(name) && openers.get(name);
  if (!open) throw new DeviceError("unavailable", `${device.info.backend} has no peer ${name}`);
  return open(device as CudaDevice);
}
