import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { DefinedVariant } from "../../define-variant.js";
import type { Family, Variant } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { gemmChecks } from "./checks.js";
import {
  blameDevice,
  hasByteFactors,
  hasIntegerFactors,
  needsMatrixUnits,
  operandsOf,
  refuseBytes,
} from "./eight-bit/operands.js";
import { integerChecks } from "./integer/checks.js";
import { gemmWork } from "./operands.js";
import { gemmAxes } from "./parallel-axes.js";
import { outputTypes, refusalWith, refuseTypes } from "./refusal.js";

/** The variants for each kind of factors. In each list, a language's last is its last resort. */
interface GemmVariants {
  readonly floats: Partial<Record<Language, Pick<Family<GemmProblem>, "variants" | "defaults">>>;
  /** Those that multiply fp8 or 8-bit integers on the matrix units. */
  readonly bytes?: readonly DefinedVariant<GemmProblem>[];
  readonly integers: readonly DefinedVariant<GemmProblem>[];
  readonly quantised: readonly DefinedVariant<GemmProblem>[];
}

/** The GEMM family, in the languages of the given variants. */
export function assembleGemm({
  floats,
  bytes = [],
  integers,
  quantised,
}: GemmVariants): Family<GemmProblem> {
  const byteDefaults = defaultsOf(bytes);
  const integerDefaults = defaultsOf([...bytes, ...integers]);
  const quantisedDefaults = defaultsOf(quantised);
  const refuseFloats = refusalWith(defaults);

  function defaults(
    problem: GemmProblem,
    device: DeviceInfo,
    wanted?: number,
  ): readonly KernelChoice[] {
    if (hasByteFactors(problem)) {
      return (needsMatrixUnits(problem) ? byteDefaults : integerDefaults)(problem, device, wanted);
    }
    if (problem.weightLayout === "packed") return quantisedDefaults(problem, device, wanted);
    // Some languages' dense variants take quantised weights too.
    const dense = floats[device.language]?.defaults(problem, device, wanted) ?? [];
    return problem.blockSize > 0
      ? [...dense, ...quantisedDefaults(problem, device, wanted)]
      : dense;
  }

  function refusal(problem: GemmProblem, device?: DeviceInfo): string | undefined {
    if (problem.weightLayout === "packed" && device && device.language !== "cuda") {
      return `packed weights are for CUDA, and ${device.backend} takes them in rows`;
    }
    if (!hasByteFactors(problem)) return refuseFloats(problem, device);
    const lacksKernel = device && defaults(problem, device).length === 0;
    return refuseBytes(problem) ?? (lacksKernel ? blameDevice(problem, device) : undefined);
  }

  return {
    name: "gemm",
    sizes: ["m", "n", "k", "batch"],
    variants: [
      ...Object.values(floats).flatMap(({ variants }) => variants.map(forFloats)),
      ...bytes,
      ...integers,
      ...quantised,
    ],
    get specimens(): GemmProblem[] {
      return everyKind();
    },
    refusal,
    defaults,
    operands: operandsOf,
    checks: (problem, seed) =>
      hasIntegerFactors(problem) ? integerChecks(problem, seed) : gemmChecks(problem, seed),
    work: (problem) => gemmWork(problem, operandsOf(problem)),
    parallelAxes: gemmAxes,
  };
}

function forFloats(variant: Variant<GemmProblem>): Variant<GemmProblem> {
  const space: typeof variant.space = (problem, device) =>
    hasByteFactors(problem) || problem.weightLayout === "packed"
      ? undefined
      : variant.space(problem, device);
  return { ...variant, space };
}

/** Large and unaligned, so that the untuned choice for them serves most other sizes well. */
const oddSizes = { m: 1001, n: 1001, k: 1001 };

function everyKind(): GemmProblem[] {
  const layouts = ["N", "T"].flatMap((transA) => ["N", "T"].map((transB) => ({ transA, transB })));
  const weights = [32, 128].flatMap((blockSize) =>
    [false, true].map((zeroPoints) => ({ typeA: "q4", blockSize, zeroPoints })),
  );
  const epilogues = ["none", "relu", "gelu"].flatMap((activation) =>
    [false, true].map((bias) => ({ activation, bias })),
  );
  const factors: Fields[] = Object.entries(outputTypes).flatMap(([type, outputs]) =>
    outputs.flatMap((typeC) => [...layouts, ...weights].map((of) => ({ type, typeC, ...of }))),
  );
  return factors
    .flatMap((of) => epilogues.map((epilogue) => gemm({ ...oddSizes, ...of, ...epilogue })))
    .filter((problem) => !refuseTypes(problem));
}
