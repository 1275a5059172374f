/** Programmatic dependent launch: a kernel starts while the one before it drains. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { always, includes, type Predicate } from "@kernelpick/predicates";
import { code } from "../../source-text.js";

/** It came with the same architecture as clusters. */
const feature = "clusters";

export function canOverlap({ features }: DeviceInfo): boolean {
  return features.includes(feature);
}

/** What a kernel that is compiled with `overlap` asks of a device. */
export function allowsOverlap(overlap: boolean): Predicate {
  return overlap ? includes("device.features", feature) : always;
}

const overlappedLaunch = code`
  // This launch may start early, and must wait here before it reads or writes memory.
  __device__ void awaitPreviousLaunch() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
  __device__ void admitNextLaunch() { asm volatile("griddepcontrol.launch_dependents;"); }`;

const serialLaunch = code`
  // Launches do not overlap on this card.
  __device__ void awaitPreviousLaunch() {}
  __device__ void admitNextLaunch() {}`;

/** Defines `awaitPreviousLaunch()` and `admitNextLaunch()`. The launch must set `overlapsPrevious`. */
export function launchOverlap(overlap: boolean): string {
  return overlap ? overlappedLaunch : serialLaunch;
}
