import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and, equal, includes, type Predicate } from "@kernelpick/predicates";
import type { FftProblem } from "@kernelpick/problem-key";
import { defineVariant } from "../define-kernel.js";
import type { Variant } from "../family.js";
import type { Configuration } from "../kernel.js";
import { cudaDialect } from "./gpu/cuda.js";
import { emitGpu, type GpuParameters, gpuLimits } from "./gpu/emit.js";
import { wgslDialect } from "./gpu/wgsl.js";
import { type FftParameters, pointBytesOf, shapeOf } from "./parameters.js";
import { plansFor } from "./plans.js";
import { emitWat, type WatParameters } from "./wat/emit.js";

/** Bytes that a typical device copies in a microsecond, which scales the planner's costs. */
const copyRates: Readonly<Record<Language, number>> = { cuda: 1.5e6, wgsl: 1e6, wat: 1e4 };

/** The values to try for each parameter of the device's variant, the best guess first. */
export function alternatives(
  problem: FftProblem,
  device: DeviceInfo,
): Record<string, readonly Configuration[string][]> {
  const shape = shapeOf(problem);
  const compiledIn = Object.entries(shape).map(([name, value]) => [name, [value]]);
  return {
    ...Object.fromEntries(compiledIn),
    plan: [...plansFor(shape, device).keys()],
    ...(device.language === "wat"
      ? { fused: [device.features.includes("relaxed-simd")] }
      : { staging: ["none"] }),
  };
}

function servesShape({ n, rows, kind, direction, type }: FftParameters): Predicate {
  const fields = Object.entries({ n, rows, kind, direction, type });
  return and(...fields.map(([field, value]) => equal(field, value)));
}

function inLanguage(
  language: Language,
): Pick<Variant<FftProblem, FftParameters>, "name" | "language" | "space" | "estimateMicros"> {
  return {
    name: language,
    language,
    space: (problem, device) => ({ parameters: alternatives(problem, device) }),
    estimateMicros(parameters, { n, rows, batch }, device) {
      const copies = plansFor(parameters, device).get(parameters.plan) ?? Number.POSITIVE_INFINITY;
      return (copies * n * rows * batch * pointBytesOf(parameters.type)) / copyRates[language];
    },
  };
}

const onGpu = (parameters: GpuParameters): Predicate =>
  and(servesShape(parameters), gpuLimits(parameters));

/** One for each language, and named after it. */
export const variants: readonly Variant<FftProblem>[] = [
  defineVariant<FftProblem, GpuParameters>({
    ...inLanguage("cuda"),
    predicate: onGpu,
    emit: (parameters) => emitGpu(parameters, cudaDialect(parameters.type)),
  }),
  defineVariant<FftProblem, GpuParameters>({
    ...inLanguage("wgsl"),
    predicate: (parameters) => and(equal("type", "f32"), onGpu(parameters)),
    emit: (parameters) => emitGpu(parameters, wgslDialect),
  }),
  defineVariant<FftProblem, WatParameters>({
    ...inLanguage("wat"),
    predicate: (parameters) =>
      and(
        servesShape(parameters),
        includes("device.features", parameters.fused ? "relaxed-simd" : "simd"),
      ),
    emit: emitWat,
  }),
];
