import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { defineKernel } from "../../define-kernel.js";
import type { Family } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { gemmChecks } from "./checks.js";
import * as cuda from "./cuda/index.js";
import { gemmOperands, gemmWork } from "./operands.js";
import { gemmAxes } from "./parallel-axes.js";
import { outputTypes, refusalWith, refuseTypes } from "./refusal.js";
import * as wat from "./wat/index.js";
import * as wgsl from "./wgsl/index.js";

const languages = { cuda, wgsl, wat };

/** Matrix products: C = activation(alpha · op(A) · op(B) + beta · C + bias). */
export const gemmFamily: Family<GemmProblem> = defineKernel({
  name: "gemm",
  sizes: ["m", "n", "k", "batch"],
  variants: Object.values(languages).flatMap(({ variants }) => variants),
  get specimens(): GemmProblem[] {
    return everyKind();
  },
  refusal: refusalWith(defaults),
  defaults,
  operands: gemmOperands,
  checks: gemmChecks,
  work: gemmWork,
  parallelAxes: gemmAxes,
});

function defaults(problem: GemmProblem, device: DeviceInfo): readonly KernelChoice[] {
  return languages[device.language].defaults(problem, device);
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
