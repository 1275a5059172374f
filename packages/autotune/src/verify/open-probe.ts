import type { Device } from "@kernelpick/gpu-backend";
import { deviceProbe } from "./device-probe.js";
import { hostProbe } from "./host-probe.js";
import type { Probe } from "./probe.js";

const probes = new WeakMap<Device, Promise<Probe>>();

/** A device's probe, made on first use. */
export function probeFor(device: Device): Promise<Probe> {
  const view = device.view?.bind(device);
  const probe =
    probes.get(device) ?? (view ? Promise.resolve(hostProbe(view)) : deviceProbe(device));
  probes.set(device, probe);
  return probe;
}
