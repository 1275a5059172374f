import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { refuseTextFlags } from "../arguments.js";

/** How kernels are timed. Times taken in different modes are never compared. */
export interface TimingMode {
  readonly cache: "cold" | "warm";
  readonly between: boolean;
}

/** The mode that some options come to on a device. One that launches nothing has no `between`. */
export function timingModeOn(
  device: DeviceInfo,
  { cache = "cold", between = false }: Partial<TimingMode>,
): TimingMode {
  if (cache !== "cold" && cache !== "warm") throw new TypeError('cache must be "cold" or "warm"');
  refuseTextFlags({ between });
  return { cache, between: between && traitsOf(device).foreignKernel !== undefined };
}

/** Whether two times were taken alike. */
export function sameMode(first: Partial<TimingMode>, second: Partial<TimingMode>): boolean {
  return first.cache === second.cache && Boolean(first.between) === Boolean(second.between);
}
