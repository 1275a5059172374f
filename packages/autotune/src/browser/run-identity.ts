// A browser says "nvidia ampere" of a dozen cards. So that their times are never compared, each
// run's trials are stored under a device of their own, whose name ends in a random tag.
import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import { sameDevice, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import type { Selector } from "@kernelpick/selector";
import { randomId } from "../random-id.js";

/** The store's run on this device, to resume it, or else a new one. */
export async function runOn(
  store: TrialStore,
  device: DeviceInfo,
): Promise<{ tag: string; ceilings?: Ceilings }> {
  const earlier = (await store.devices()).find(
    (stored) =>
      stored.name.startsWith(`${device.name} (run `) &&
      sameDevice({ ...stored, name: device.name }, device) &&
      String(stored.details?.features) === String(device.features) &&
      Object.entries(device.limits).every(
        ([name, limit]) => Object(stored.details?.limits)[name] === limit,
      ),
  );
  if (!earlier) return { tag: ` (run ${randomId().slice(0, 13)})` };
  const ceilings = earlier.details?.ceilings as Ceilings | undefined;
  return { tag: earlier.name.slice(device.name.length), ceilings };
}

/** A run's own selector must know the device by the name that the browser gives it. */
export function withoutTag(selector: Selector, tag: string): Selector {
  return JSON.parse(JSON.stringify(selector).replaceAll(tag, ""));
}
