import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Family } from "@kernelpick/kernels";
import { floorMicros } from "../measure/ceilings.js";

/**
 * Windows resets a GPU after two seconds in one submission, and a dispatch cannot be split. This
 * leaves room for a candidate that is forty times slower than its floor.
 */
const longestFloorMicros = 50_000;

/** The same families, which now also refuse problems that might freeze the desktop. */
export function mindingWatchdog(
  families: readonly Family[],
  device: DeviceInfo,
  ceilings: Ceilings,
): readonly Family[] {
  if (!traitsOf(device).watchdog || device.software) return families;
  return families.map((family) => ({
    ...family,
    refusal(problem, on): string | undefined {
      const reason = family.refusal(problem, on);
      if (reason) return reason;
      const floor = floorMicros(family.work(problem), problem.type, device, ceilings);
      return floor > longestFloorMicros
        ? `one call needs over ${longestFloorMicros / 1000} ms on this GPU, so a slow candidate could freeze the display`
        : undefined;
    },
  }));
}
