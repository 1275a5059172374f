/** The time of the warpgroup kernels for fp8, whose steps also wait for their promotion. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import { estimatePacking, estimateTiled, softMaximum } from "../cuda/estimate.js";
import { inputsOf } from "../cuda/inputs.js";
import { lineBytes } from "../cuda/tensor-maps.js";
import { planOf } from "../cuda/wgmma-plan.js";
import { isPacked } from "./signature.js";
import type { ByteSpecialised, ByteTiling } from "./wgmma-parameters.js";

/**
 * The tiling and the problem are those that the kernel sees. With `scalesColumns`, each step's sums
 * are scaled by the tile's columns. The costs are fitted to an H200.
 */
export function estimatePromoting(
  parameters: ByteSpecialised & ByteTiling,
  problem: GemmProblem,
  device: DeviceInfo,
  scalesColumns: boolean,
): number {
  const { tileM, tileN, clusterM, clusterN, resident, bulkStore, stepSets, scales } = parameters;
  const { schedule, stages, strips, paired, blocksPerWorker } = planOf(parameters);
  const [area, lines] = [tileM * tileN, tileM + tileN];
  const product = 4 * softMaximum(tileN / 2, 23 + 0.12 * tileN);
  const scaling = scalesColumns ? tileN : 0;
  // With one set of sums, a consumer's next products wait for its promotion.
  const consuming =
    stepSets === 1 ? strips * (product + 92 + 1.2 * tileN + 0.54 * scaling) : product + 42;
  const costs = {
    step: (tileM / 64) * (product + 1.1 * scaling) + 0.047 * lines + (scales === "block" ? 46 : 0),
    stepLatency: softMaximum(consuming, 120 + 0.36 * lines + 780 / (stages - 1)),
    stepBytes: 0.66 * lineBytes * (tileM / clusterN + tileN / clusterM),
    piece: 1200 + area * ((bulkStore ? 0.093 : 0.37) + (paired ? 0.12 : 0)),
    partial: 72 + 0.06 * area,
    occupancy: 1,
  };
  const packed = inputsOf(parameters).filter((input) => isPacked(input, parameters));
  const starting = (resident > 1 ? 0 : 0.35) + (blocksPerWorker > 1 ? 0.23 : 0);
  return (
    starting +
    estimateTiled(schedule, costs, problem, device) +
    estimatePacking(packed, problem, device)
  );
}
