/** Relaxed SIMD's multiply-add, which most processors fuse and which a device may lack. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, includes, type Predicate } from "@kernelpick/predicates";

const feature = "relaxed-simd";

export function canFuse({ features }: DeviceInfo): boolean {
  return features.includes(feature);
}

/** Separate multiplies and adds are tried too: some processors have more units for them. */
export function fusingChoices(device: DeviceInfo): boolean[] {
  return canFuse(device) ? [true, false] : [false];
}

/** What a kernel that is compiled with `fused` asks of a device. */
export function allowsFusing(fused: boolean): Predicate {
  return fused ? includes("device.features", feature) : always;
}
