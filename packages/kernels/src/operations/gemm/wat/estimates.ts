/** What the estimates for a processor share. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Fusing } from "./signature.js";

const multiplyAddsPerCycle = 2;

/** How much slower a loop gets for keeping more vectors than the engine has registers for. */
export function spillFactor(vectors: number, { architecture }: DeviceInfo): number {
  const registers = architecture === "arm64" ? 28 : 14;
  return 1 + 0.1 * Math.max(0, vectors - registers);
}

export function multiplyAddCycles({ fused }: Fusing): number {
  return (fused ? 1 : 1.15) / multiplyAddsPerCycle;
}
