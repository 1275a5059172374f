import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, equal, includes, type Predicate, type SpaceDefinition } from "@kernelpick/predicates";
import type { FftProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../define-variant.js";
import { machineOf, memoryMicros } from "../../machine/machine.js";
import { cudaDialect } from "./gpu/cuda.js";
import { emitGpu } from "./gpu/emit.js";
import { gpuLimits } from "./gpu/limits.js";
import {
  emitPipeline,
  groupSizesOf,
  type PipelineParameters,
  ticketBytes,
} from "./gpu/pipeline.js";
import { wgslDialect } from "./gpu/wgsl.js";
import {
  type FftParameters,
  type FftShape,
  itemLengthsOf,
  pointBytesOf,
  shapeOf,
} from "./parameters.js";
import { plansFor } from "./plans.js";
import { emitWat, type WatParameters } from "./wat/emit.js";

type Planned = Pick<FftParameters, "plan">;
type Pipelined = Pick<PipelineParameters, "plan" | "lagMebibytes">;

/** What the variants share whose only tuned parameter is the plan. */
const planned = {
  tuned: ["plan"],
  specialise: shapeOf,
  tunedSpace: (_: FftProblem, device: DeviceInfo, shape: FftShape): SpaceDefinition => ({
    parameters: { plan: [...plansFor(shape, device).keys()] },
  }),
  guesses: (_: FftProblem, device: DeviceInfo, shape: FftShape): Planned[] =>
    Array.from(plansFor(shape, device).keys(), (plan) => ({ plan })),
  estimateMicros,
} as const;

function servesShape({ n, rows, kind, direction, type }: FftParameters): Predicate {
  const fields = Object.entries({ n, rows, kind, direction, type });
  return and(...fields.map(([field, value]) => equal(field, value)));
}

function estimateMicros(
  parameters: FftParameters,
  { n, rows, batch }: FftProblem,
  device: DeviceInfo,
): number {
  const copies = plansFor(parameters, device).get(parameters.plan) ?? Number.POSITIVE_INFINITY;
  // A copy reads and writes each point.
  return memoryMicros(
    2 * copies * n * rows * batch * pointBytesOf(parameters.type),
    machineOf(device),
  );
}

/** Large groups leave less to overlap, and a stage planned for smaller ones idles threads. */
function estimatePipeline(
  parameters: FftParameters,
  problem: FftProblem,
  device: DeviceInfo,
): number {
  const sizes = groupSizesOf(parameters);
  const largest = Math.max(...sizes);
  const share = 0.7 + Math.max(0, largest - 256) / 2000 + (0.04 * largest) / Math.min(...sizes);
  return share * estimateMicros(parameters, problem, device);
}

/** For transforms too long for one kernel, where the batch overflows the cache but a few items fit. */
function pipelinedPlans(problem: FftProblem, device: DeviceInfo, shape: FftShape): string[] {
  const itemBytes = (itemLengthsOf(shape).output * pointBytesOf(shape.type)) / 2;
  if (itemBytes > device.cacheBytes / 5 || itemBytes * problem.batch < device.cacheBytes / 2)
    return [];
  const plans = [...plansFor(shape, device).keys()];
  const hasStages = (plan = ""): boolean => groupSizesOf({ ...shape, plan }).length > 1;
  if (plans.length === 0 || !hasStages(plans[0])) return [];
  return plans
    .filter(hasStages)
    .map((each) => ({ each, micros: estimatePipeline({ ...shape, plan: each }, problem, device) }))
    .sort((a, b) => a.micros - b.micros)
    .map(({ each }) => each);
}

function lagOf({ cacheBytes }: DeviceInfo): number {
  return Math.ceil(cacheBytes / 2 ** 20 / 6.25);
}

/** Within a language, the more general variants come later. */
export const variants: readonly DefinedVariant<FftProblem>[] = [
  defineVariant<FftProblem, FftShape, Pipelined>({
    name: "cudaPipelined",
    language: "cuda",
    tuned: ["plan", "lagMebibytes"],
    specialise: shapeOf,
    tunedSpace(problem, device, shape) {
      const plan = pipelinedPlans(problem, device, shape);
      const lagMebibytes = [...new Set([lagOf(device), Math.ceil(lagOf(device) / 2)])];
      return plan.length > 0 ? { parameters: { plan, lagMebibytes } } : undefined;
    },
    guesses: (problem, device, shape) =>
      pipelinedPlans(problem, device, shape).map((plan) => ({ plan, lagMebibytes: lagOf(device) })),
    predicate: (parameters) => and(servesShape(parameters), gpuLimits(parameters, ticketBytes)),
    emit: emitPipeline,
    estimateMicros: estimatePipeline,
  }),
  defineVariant<FftProblem, FftShape, Planned>({
    name: "cuda",
    language: "cuda",
    ...planned,
    predicate: (parameters) => and(servesShape(parameters), gpuLimits(parameters)),
    emit: (parameters) => emitGpu(parameters, cudaDialect(parameters.type)),
  }),
  defineVariant<FftProblem, FftShape, Planned>({
    name: "wgsl",
    language: "wgsl",
    ...planned,
    predicate: (parameters) =>
      and(equal("type", "f32"), servesShape(parameters), gpuLimits(parameters)),
    emit: (parameters) => emitGpu(parameters, wgslDialect),
  }),
  defineVariant<FftProblem, Omit<WatParameters, "plan">, Planned>({
    name: "wat",
    language: "wat",
    ...planned,
    specialise: (problem, device) => ({
      ...shapeOf(problem),
      fused: device.features.includes("relaxed-simd"),
    }),
    predicate: (parameters) =>
      and(
        servesShape(parameters),
        includes("device.features", parameters.fused ? "relaxed-simd" : "simd"),
      ),
    emit: emitWat,
  }),
];
