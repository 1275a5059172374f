/** Rough times, which order the search and choose the defaults. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { machineOf } from "../../../machine/machine.js";
import { elementBytesOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import type { Signature } from "./signature.js";
import type { Blocking, Streaming } from "./tuned.js";

const multiplyAddsPerCycle = 2;

/** How much slower a loop gets for keeping more vectors than the engine has registers for. */
function spillFactor(vectors: number, { architecture }: DeviceInfo): number {
  const registers = architecture === "arm64" ? 28 : 14;
  return 1 + 0.1 * Math.max(0, vectors - registers);
}

function multiplyAddCycles({ fused }: Signature): number {
  return (fused ? 1 : 1.15) / multiplyAddsPerCycle;
}

export function estimatePacked(
  parameters: Signature & Blocking,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
): number {
  const { vectors, columns, blockM, blockK } = parameters;
  const elementBytes = elementBytesOf(parameters);
  const { cyclesPerMicro, memoryBytesPerCycle, cacheBytesPerCycle } = machineOf(device);
  const sums = vectors * columns;
  const tiles = Math.ceil((m * elementBytes) / (vectors * vectorBytes)) * Math.ceil(n / columns);
  const step = Math.max(sums * multiplyAddCycles(parameters), (vectors + columns) / 2);
  const multiplying = tiles * k * step * spillFactor(sums + vectors + columns, device);
  const updating = tiles * Math.ceil(k / blockK) * (30 + 4 * sums);
  const packing = (2 * elementBytes * k * (m + n)) / memoryBytesPerCycle;
  // B's panels come from afar once for each block of A, which itself should stay near.
  const fetching = (elementBytes * k * n * Math.ceil(m / blockM)) / cacheBytesPerCycle;
  const crowding = blockM * blockK * elementBytes > 2 ** 18 ? 1.05 : 1;
  return (batch * (200 + multiplying * crowding + updating + packing + fetching)) / cyclesPerMicro;
}

export function estimateThin(
  parameters: Signature & Streaming,
  { m, n, k, batch }: GemmProblem,
  device: DeviceInfo,
): number {
  const { columns, streams, transA } = parameters;
  const lanes = vectorBytes / elementBytesOf(parameters);
  const [length, stored] = transA === "N" ? [m, k] : [k, m];
  // The elements after the last whole vector cost a vector each.
  const vectors = Math.floor(length / lanes) + (length % lanes);
  const spills = spillFactor((columns + 1) * streams + 1, device);
  const vectorCycles = columns * (multiplyAddCycles(parameters) * spills + 0.5 / streams) + 0.5;
  const passCycles = stored * (vectors * vectorCycles + 3 * columns + 10 / streams);
  return (batch * (100 + Math.ceil(n / columns) * passCycles)) / machineOf(device).cyclesPerMicro;
}
