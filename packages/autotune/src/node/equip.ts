import type { Device } from "@kernelpick/gpu-backend";
import { Laboratory } from "../runner/laboratory.js";
import { loadFamilies } from "./load-families.js";
import { openPeer } from "./peers.js";

/** A laboratory with the built-in families, those of some modules, and the vendors' libraries. */
export async function laboratoryFor(
  device: Device,
  modules: readonly string[],
): Promise<Laboratory> {
  const families = await loadFamilies(modules);
  return new Laboratory({ device, families, openPeer: (name) => openPeer(name, device) });
}
