import type { Device } from "@kernelpick/gpu-backend";
import { TrialExecutor } from "../runner/trial-executor.js";
import { loadFamilies } from "./load-families.js";
import { openPeer } from "./peers.js";

/** An executor with the built-in families, those of some modules, and the vendors' libraries. */
export async function executorFor(
  device: Device,
  modules: readonly string[],
): Promise<TrialExecutor> {
  const families = await loadFamilies(modules);
  return new TrialExecutor({ device, families, openPeer: (name) => openPeer(name, device) });
}
