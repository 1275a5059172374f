/**
 * The time of the dense warpgroup kernel. The costs are fitted to an H100 between other kernels,
 * less the microsecond that such a neighbour costs every variant alike.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { estimatePacking, estimateTiled, softMaximum } from "./estimate.js";
import { type Input, inputsOf } from "./inputs.js";
import { lineBytes } from "./tensor-maps.js";
import { servedLines } from "./wgmma-order.js";
import { isPacked, planOf, type WgmmaParameters } from "./wgmma-plan.js";

export function estimateWgmma(
  parameters: WgmmaParameters,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, clusterM, clusterN, alternate, resident, bulkStore } = parameters;
  const { schedule, stages, paired, blocksPerWorker } = planOf(parameters);
  const [a, b] = inputsOf(parameters);
  // A line that starts within a sector costs the TMA nearly two.
  const fetched = (input: Input, asked: number, served: number): number =>
    (0.13 * asked + 0.87 * served) *
    (isPacked(input, parameters) || problem[input.leading] % 16 === 0
      ? lineBytes
      : 1.86 * lineBytes);
  const [askedA, askedB] = [tileM / clusterN, tileN / clusterM];
  const [servedA, servedB] = servedLines(schedule, blocksPerWorker, problem, device.computeUnits);
  const area = tileM * tileN;
  const storing = 250 + area * (bulkStore ? 0.108 : 0.42);
  const costs = {
    // Every line moved costs power, and so clock speed, even when the products hide it.
    step: (tileM / 16) * softMaximum(tileN / 2, 25 + tileN / 20) + 0.04 * (askedA + askedB),
    stepLatency: 157 + 510 / (stages - 1),
    stepBytes: fetched(a, askedA, servedA) + fetched(b, askedB, servedB),
    piece: alternate ? 0.2 * storing : storing,
    partial: 49 + 0.075 * area,
    occupancy: 1,
  };
  const starting = (resident > 1 ? 0 : 0.2) + (blocksPerWorker > 1 ? 0.12 : 0);
  const ending = (alternate ? storing / 1300 : 0) + (paired ? 0.05 + area / 12000 : 0);
  const packed = [a, b].filter((input) => isPacked(input, parameters));
  return (
    estimatePacking(packed, problem, device) +
    starting +
    estimateTiled(schedule, costs, problem, device) +
    ending
  );
}
