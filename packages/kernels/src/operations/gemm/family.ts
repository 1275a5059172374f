import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { Family, Variant } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { gemmChecks } from "./checks.js";
import * as cuda from "./cuda/index.js";
import { integerChecks } from "./integer/checks.js";
import {
  hasIntegerFactors,
  isIntegerProduct,
  operandsOf,
  refuseIntegers,
} from "./integer/operands.js";
import { dotProducts, universal } from "./integer/portable.js";
import { widened } from "./integer/wat.js";
import { gemmWork } from "./operands.js";
import { gemmAxes } from "./parallel-axes.js";
import { quantisedMma } from "./quantised/mma.js";
import { unpacking } from "./quantised/portable.js";
import { outputTypes, refusalWith, refuseTypes } from "./refusal.js";
import * as wat from "./wat/index.js";
import * as wgsl from "./wgsl/index.js";

const languages = { cuda, wgsl, wat };
const gpus = ["cuda", "wgsl"] as const;

// In each list, a language's last variant is its last resort.
const integerVariants = [
  ...gpus.map(dotProducts),
  widened,
  ...[...gpus, "wat" as const].map(universal),
];
const quantisedVariants = [
  quantisedMma,
  ...gpus.flatMap((gpu) => [unpacking(gpu, "aligned"), unpacking(gpu, "universal")]),
];
const integerDefaults = defaultsOf(integerVariants);
const quantisedDefaults = defaultsOf(quantisedVariants);
const refuseFloats = refusalWith(defaults);

/** Matrix products: C = activation(alpha · op(A) · op(B) + beta · C + bias). */
export const gemmFamily: Family<GemmProblem> = {
  name: "gemm",
  sizes: ["m", "n", "k", "batch"],
  variants: [
    ...Object.values(languages).flatMap(({ variants }) => variants.map(forFloats)),
    ...integerVariants,
    ...quantisedVariants,
  ],
  get specimens(): GemmProblem[] {
    return everyKind();
  },
  refusal,
  defaults,
  operands: operandsOf,
  checks: (problem, seed) =>
    isIntegerProduct(problem) ? integerChecks(problem, seed) : gemmChecks(problem, seed),
  work: (problem) => gemmWork(problem, operandsOf(problem)),
  parallelAxes: gemmAxes,
};

function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  if (hasIntegerFactors(problem)) return integerDefaults(problem, device);
  const quantised = problem.blockSize > 0 ? quantisedDefaults(problem, device) : [];
  return quantised.length > 0 ? quantised : languages[device.language].defaults(problem, device);
}

function refusal(problem: GemmProblem, device?: DeviceInfo): string | undefined {
  if (!hasIntegerFactors(problem)) return refuseFloats(problem, device);
  const isTooLarge = device && defaults(problem, device).length === 0;
  return (
    refuseIntegers(problem) ??
    (isTooLarge ? `an operand is too large for ${device.backend}` : undefined)
  );
}

function forFloats(variant: Variant<GemmProblem>): Variant<GemmProblem> {
  const space: typeof variant.space = (problem, device) =>
    hasIntegerFactors(problem) ? undefined : variant.space(problem, device);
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
