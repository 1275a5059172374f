import { encodePlan } from "./encoding.js";
import { isSmooth } from "./factors.js";
import { type CpuTarget, cpuMachine } from "./machines/cpu.js";
import { gpuMachine } from "./machines/gpu.js";
import type { GpuTarget } from "./machines/gpu-cost.js";
import type { Machine, Use } from "./machines/machine.js";
import { standardMachine } from "./machines/standard.js";
import type { Plan, StockhamPlan } from "./plan.js";
import { bluestein } from "./solvers/bluestein.js";
import { grid } from "./solvers/grid.js";
import { real } from "./solvers/real.js";
import type { Planner, RankedPlan, Solver } from "./solvers/solver.js";
import { split } from "./solvers/split.js";
import { checkTransform, PlanError, type Transform } from "./transform.js";

const singleKernel: Solver = (length, use, planner) => [...planner.kernels(length, use)];
const solvers: readonly Solver[] = [singleKernel, split, bluestein];

const byCost = (a: RankedPlan, b: RankedPlan): number => a.cost - b.cost;

function createPlanner(machine: Machine): Planner {
  const known = new Map<string, RankedPlan<StockhamPlan>[]>();
  const rankKernels = (length: number, use: Use): RankedPlan<StockhamPlan>[] =>
    (isSmooth(length, machine.largestPrime) ? machine.kernels(length, use) : [])
      .map((plan) => ({ plan, cost: machine.cost(plan, use) }))
      .sort(byCost);
  const planner: Planner = {
    machine,
    kernels(length, use) {
      const key = `${length} ${use.strided} ${use.convolved}`;
      const kernels = known.get(key) ?? rankKernels(length, use);
      known.set(key, kernels);
      return kernels;
    },
    complex: (length, use) => solvers.flatMap((solve) => solve(length, use, planner)).sort(byCost),
  };
  return planner;
}

function search(transform: Transform | number, machine: Machine): readonly RankedPlan[] {
  const { length, rows, real: isReal } = checkTransform(transform);
  const planner = createPlanner(machine);
  const rowPlans = isReal
    ? real(length, planner)
    : planner.complex(length, { strided: false, convolved: false });
  return rows === 1 ? rowPlans : grid(rowPlans, rows, planner).sort(byCost);
}

/**
 * The default plan for a transform, or for a complex one of the given length. It assumes no device
 * in particular.
 *
 * @param transform - The transform, or the length of a complex one.
 * @throws {@link PlanError} if a length is not a whole number from 1 to 2^27.
 * @example
 * ```js
 * import { planFft } from "@kernelpick/fft-planner";
 *
 * console.log(planFft(360).radices); // → [ 10, 6, 6 ]
 * console.log(planFft(1021).kind); // → bluestein
 * ```
 */
export function planFft(transform: Transform | number): Plan {
  const [first] = search(transform, standardMachine);
  if (!first) throw new PlanError(`no plan was found for ${JSON.stringify(transform)}`);
  return first.plan;
}

/**
 * The plans worth trying on a device, the most promising first. They differ in radices and their
 * order, threads per transform, transforms per group, splits and padded lengths. The list is empty
 * only for limits too small to hold one butterfly.
 *
 * @param transform - The transform, or the length of a complex one.
 * @param target - A GPU's limits, or a processor's number of lanes.
 * @throws {@link PlanError} if a length is not a whole number from 1 to 2^27.
 * @example
 * ```js
 * import { rankPlans } from "@kernelpick/fft-planner";
 *
 * const gpu = { threadsPerGroup: 256, sharedBytesPerGroup: 16384, pointBytes: 8 };
 * console.log(rankPlans(4096, gpu)[0].plan.kind); // → split
 * ```
 */
export function rankPlans(
  transform: Transform | number,
  target: GpuTarget | CpuTarget,
): RankedPlan[] {
  const { threadsPerGroup, sharedBytesPerGroup } = target as Partial<GpuTarget>;
  if (!("lanes" in target) && Number.isNaN(Number(threadsPerGroup) + Number(sharedBytesPerGroup)))
    throw new PlanError("a target needs threadsPerGroup and sharedBytesPerGroup, or else lanes");
  const ranked = search(transform, "lanes" in target ? cpuMachine(target) : gpuMachine(target));
  return [...new Map(ranked.map((each) => [encodePlan(each.plan), each])).values()];
}
