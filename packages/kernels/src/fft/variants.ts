import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and, equal, includes, type Predicate, type SpaceDefinition } from "@kernelpick/predicates";
import type { FftProblem } from "@kernelpick/problem-key";
import { defineVariant } from "../define-variant.js";
import type { Variant } from "../family.js";
import { cudaDialect } from "./gpu/cuda.js";
import { emitGpu } from "./gpu/emit.js";
import { gpuLimits } from "./gpu/limits.js";
import {
  emitPipeline,
  type PipelineParameters,
  pipelineThreads,
  ticketBytes,
} from "./gpu/pipeline.js";
import { wgslDialect } from "./gpu/wgsl.js";
import { type FftParameters, itemLengthsOf, pointBytesOf, shapeOf } from "./parameters.js";
import { plansFor } from "./plans.js";
import { emitWat, type WatParameters } from "./wat/emit.js";

/** Bytes that a typical device copies in a microsecond, which scales the planner's costs. */
const copyRates: Readonly<Record<Language, number>> = { cuda: 1.5e6, wgsl: 1e6, wat: 1e4 };
/** A pipeline's time as a share of that of its stages launched one by one. */
const pipelineGain = 0.8;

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

/** Worth trying where the batch overflows the cache, but a few of its items fit. */
function pipelineSpace(problem: FftProblem, device: DeviceInfo): SpaceDefinition | undefined {
  const shape = shapeOf(problem);
  const itemBytes = (itemLengthsOf(shape).output * pointBytesOf(shape.type)) / 2;
  if (itemBytes > device.cacheBytes / 5 || itemBytes * problem.batch < device.cacheBytes / 2) {
    return undefined;
  }
  const plans = [...plansFor(shape, device).keys()];
  const plan = plans.filter((each) => pipelineThreads({ ...shape, plan: each }) > 0);
  const lag = Math.ceil(device.cacheBytes / 2 ** 20 / 6.25);
  const lagMebibytes = [...new Set([lag, Math.ceil(lag / 2)])];
  return plan.length > 0 ? spaceOf(problem, device, { plan, lagMebibytes }) : undefined;
}

export const pipelined: Variant<FftProblem> = defineVariant<FftProblem, PipelineParameters>({
  name: "cudaPipelined",
  language: "cuda",
  space: pipelineSpace,
  predicate: (parameters) => and(servesShape(parameters), gpuLimits(parameters, ticketBytes)),
  emit: emitPipeline,
  estimateMicros: (...given) => pipelineGain * estimateMicros(...given),
});

/** Within a language, the more general variants come later. */
export const variants: readonly Variant<FftProblem>[] = [
  pipelined,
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
