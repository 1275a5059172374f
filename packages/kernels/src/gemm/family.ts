import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Fields, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { defineKernel } from "../define-kernel.js";
import type { Family } from "../family.js";
import { gemmChecks } from "./checks.js";
import * as cuda from "./cuda/index.js";
import { gemmOperands, gemmWork } from "./operands.js";
import * as wat from "./wat/index.js";
import * as wgsl from "./wgsl/index.js";

const languages = { cuda, wgsl, wat };

/** The types of C that go with each type of the factors. */
const outputTypes: Readonly<Record<string, readonly string[]>> = {
  f16: ["f16", "f32"],
  bf16: ["bf16", "f32"],
  tf32: ["tf32", "f32"],
  f32: ["f32"],
  f64: ["f64"],
};

/** Matrix products: C = activation(alpha · op(A) · op(B) + beta · C + bias). */
export const gemmFamily: Family<GemmProblem> = defineKernel({
  name: "gemm",
  sizes: ["m", "n", "k", "batch"],
  variants: Object.values(languages).flatMap(({ variants }) => variants),
  get specimens(): GemmProblem[] {
    return everyKind();
  },
  refusal: (problem, device) => refuseTypes(problem) ?? (device && refuseDevice(problem, device)),
  defaults: (problem, device) => languages[device.language].defaults(problem, device),
  operands: gemmOperands,
  checks: gemmChecks,
  work: gemmWork,
});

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
    .flatMap((of) => epilogues.map((epilogue) => gemm({ m: 99, n: 99, k: 99, ...of, ...epilogue })))
    .filter((problem) => !refuseTypes(problem));
}

function refuseTypes({ type, typeA, typeC, batch }: GemmProblem): string | undefined {
  if (!outputTypes[type]) return `no kernel multiplies ${type}`;
  if (!outputTypes[type].includes(typeC)) return `no kernel turns ${type} into ${typeC}`;
  if (typeA === "q4" && (type === "f32" || type === "f16")) {
    return batch > 1 ? "no kernel takes a batch of 4-bit weights" : undefined;
  }
  return typeA === type ? undefined : `no kernel multiplies ${typeA} by ${type}`;
}

function refuseDevice(problem: GemmProblem, device: DeviceInfo): string | undefined {
  const { backend, language } = device;
  if (backend !== "cuda" && gemmOperands(problem).some(({ length }) => length >= 2 ** 31)) {
    return `${backend} cannot address an operand of 2^31 elements or more`;
  }
  if (languages[language].defaults(problem, device).length > 0) return undefined;
  const { type, typeA } = problem;
  const types = typeA === type ? type : `${typeA} by ${type}`;
  return `no ${backend} kernel multiplies ${types} at these sizes on this device`;
}
