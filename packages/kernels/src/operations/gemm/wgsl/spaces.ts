import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { canSplit } from "./product.js";
import type { Signature } from "./signature.js";

/** The values of `groupsPerUnit` worth trying: only 0 where tiles of this area fill the device. */
export function splitChoices(
  signature: Signature,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
  tileArea: number,
): number[] {
  const tilesPerUnit = (m * n * batch) / tileArea / device.computeUnits;
  if (!canSplit(signature) || k < 256) return [0];
  return [0, ...[1, 2, 4, 8].filter((groups) => groups >= 2 * tilesPerUnit)];
}
