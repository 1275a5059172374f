import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Family } from "@kernelpick/kernels";
import type { KernelSpace, Setting } from "../kernel-space.js";

/** Whether a family's estimates have the last word: its times jump with the waves, and they follow. */
export function isGuarded({ exactOnly, variants }: Family, device: DeviceInfo): boolean {
  const hasWaves = device.computeUnits > 1 && !device.software;
  return !exactOnly && hasWaves && variants.some(({ estimateMicros }) => estimateMicros);
}

/** Whether that holds for each of these problems that a tree answers for. */
export function areAllGuarded(
  tasks: readonly { readonly space: KernelSpace }[],
  { device }: Setting,
): boolean {
  return tasks.every(({ space: { family } }) => family.exactOnly || isGuarded(family, device));
}
