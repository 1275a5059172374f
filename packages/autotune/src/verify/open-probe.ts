import type { Device } from "@kernelpick/gpu-backend";
import { instruments, type Probe } from "@kernelpick/gpu-backend/instruments";
import { decodeAs, encodeAs, storageBytes } from "@kernelpick/kernels/core";

const probes = new WeakMap<Device, Promise<Probe>>();

/** A device's probe, made on first use. */
export function probeFor(device: Device): Promise<Probe> {
  const probe =
    probes.get(device) ??
    instruments[device.info.backend].openProbe(device, { decodeAs, encodeAs, storageBytes });
  probes.set(device, probe);
  return probe;
}
