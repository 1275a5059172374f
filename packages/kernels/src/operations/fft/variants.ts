import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and, equal, includes, type Predicate, type SpaceDefinition } from "@kernelpick/predicates";
import type { FftProblem } from "@kernelpick/problem-key";
import { defineVariant } from "../../define-variant.js";
import type { Variant } from "../../family.js";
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
import { type FftParameters, itemLengthsOf, pointBytesOf, shapeOf } from "./parameters.js";
import { plansFor } from "./plans.js";
import { emitWat, type WatParameters } from "./wat/emit.js";

/** Bytes that a typical device copies in a microsecond, which scales the planner's costs. */
const copyRates: Readonly<Record<Language, number>> = { cuda: 1.5e6, wgsl: 1e6, wat: 1e4 };

/** Every parameter's values come best guess first. */
function spaceOf(
  problem: FftProblem,
  device: DeviceInfo,
  own: SpaceDefinition["parameters"] = {},
): SpaceDefinition {
  const shape = shapeOf(problem);
  const compiledIn = Object.entries(shape).map(([name, value]) => [name, [value]]);
  const plan = [...plansFor(shape, device).keys()];
  return { parameters: { ...Object.fromEntries(compiledIn), plan, ...own } };
}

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
  return (copies * n * rows * batch * pointBytesOf(parameters.type)) / copyRates[device.language];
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
function pipelineSpace(problem: FftProblem, device: DeviceInfo): SpaceDefinition | undefined {
  const shape = shapeOf(problem);
  const itemBytes = (itemLengthsOf(shape).output * pointBytesOf(shape.type)) / 2;
  if (itemBytes > device.cacheBytes / 5 || itemBytes * problem.batch < device.cacheBytes / 2) {
    return undefined;
  }
  const plans = [...plansFor(shape, device).keys()];
  const hasStages = (plan = ""): boolean => groupSizesOf({ ...shape, plan }).length > 1;
  if (plans.length === 0 || !hasStages(plans[0])) return undefined;
  const plan = plans
    .filter(hasStages)
    .map((each) => ({ each, micros: estimatePipeline({ ...shape, plan: each }, problem, device) }))
    .sort((a, b) => a.micros - b.micros)
    .map(({ each }) => each);
  const lag = Math.ceil(device.cacheBytes / 2 ** 20 / 6.25);
  const lagMebibytes = [...new Set([lag, Math.ceil(lag / 2)])];
  return spaceOf(problem, device, { plan, lagMebibytes });
}

/** Within a language, the more general variants come later. */
export const variants: readonly Variant<FftProblem>[] = [
  defineVariant<FftProblem, PipelineParameters>({
    name: "cudaPipelined",
    language: "cuda",
    space: pipelineSpace,
    predicate: (parameters) => and(servesShape(parameters), gpuLimits(parameters, ticketBytes)),
    emit: emitPipeline,
    estimateMicros: estimatePipeline,
  }),
  defineVariant<FftProblem, FftParameters>({
    name: "cuda",
    language: "cuda",
    space: spaceOf,
    predicate: (parameters) => and(servesShape(parameters), gpuLimits(parameters)),
    emit: (parameters) => emitGpu(parameters, cudaDialect(parameters.type)),
    estimateMicros,
  }),
  defineVariant<FftProblem, FftParameters>({
    name: "wgsl",
    language: "wgsl",
    space: spaceOf,
    predicate: (parameters) =>
      and(equal("type", "f32"), servesShape(parameters), gpuLimits(parameters)),
    emit: (parameters) => emitGpu(parameters, wgslDialect),
    estimateMicros,
  }),
  defineVariant<FftProblem, WatParameters>({
    name: "wat",
    language: "wat",
    space: (problem, device) =>
      spaceOf(problem, device, { fused: [device.features.includes("relaxed-simd")] }),
    predicate: (parameters) =>
      and(
        servesShape(parameters),
        includes("device.features", parameters.fused ? "relaxed-simd" : "simd"),
      ),
    emit: emitWat,
    estimateMicros,
  }),
];
