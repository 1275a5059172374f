/**
 * Products of 8-bit factors: fp8, or integers, whose sums are exact. With `zeroPoints`, each row of an
 * integer A has a zero point and B has one.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { Operand } from "../../../family.js";
import { packedOperands } from "../../pack/layout.js";
import { gemmOperands } from "../operands.js";
import { scaleOperands } from "./scales.js";

export function hasIntegerFactors({ type, typeA }: GemmProblem): boolean {
  return (type === "i8" || type === "u8") && (typeA === "i8" || typeA === "u8");
}

export function hasByteFactors(problem: GemmProblem): boolean {
  return hasIntegerFactors(problem) || (problem.type === "f8" && problem.typeA === "f8");
}

/** Whether only CUDA's matrix units take a product of 8-bit factors. */
export function needsMatrixUnits({ type, scales = "none" }: GemmProblem): boolean {
  return type === "f8" || scales !== "none";
}

/** Why no kernel serves a product of 8-bit factors. */
export function refuseBytes(problem: GemmProblem): string | undefined {
  const { type, typeC, scales = "none", alpha, beta, activation } = problem;
  const results = needsMatrixUnits(problem) ? ["bf16", "f16", "f32"] : ["i32", "f32"];
  if (!results.includes(typeC)) {
    const scaled = scales === "none" ? "" : ` with scales=${scales}`;
    return `no kernel multiplies ${type} into ${typeC}${scaled}; typeC may be ${results.join(", ")}`;
  }
  if (type === "f8") return undefined;
  if (scales === "block") return "scales=block needs type=f8";
  if (beta !== 0) return "a product of integers needs beta=0";
  if (isGated(activation)) return `no kernel applies ${activation} to a product of integers`;
  const isPlain = alpha === 1 && activation === "none";
  return typeC !== "i32" || isPlain ? undefined : "an alpha or an activation needs typeC=f32";
}

/** The feature of a CUDA device whose matrix units multiply a type. */
export function featureFor(type: string): string {
  return type === "f8" ? "fp8" : "mma";
}

/** Why a device has no kernel for a product of 8-bit factors that others have one for. */
export function blameDevice(problem: GemmProblem, device: DeviceInfo): string {
  const { type, scales } = problem;
  if (!needsMatrixUnits(problem) || device.features.includes(featureFor(type))) {
    return `an operand is too large for ${device.backend}`;
  }
  const [what, least] =
    type === "f8" ? ["f8", "sm_89"] : [`${type} with scales=${scales}`, "sm_80"];
  const found = device.backend === "cuda" ? device.architecture : device.backend;
  return `${what} needs the tensor cores of a CUDA card of ${least} or later, and this is ${found}`;
}

/** The operands of any GEMM. */
export function operandsOf(problem: GemmProblem): Operand[] {
  const operands = gemmOperands(problem);
  if (problem.weightLayout === "packed") {
    const packed = packedOperands(problem);
    return [...packed, ...operands.slice(packed.length)];
  }
  if (!hasByteFactors(problem)) return operands;
  const { m, type, typeA, typeC, zeroPoints } = problem;
  const types: Record<string, string> = { a: typeA, b: type, c: typeC, bias: typeC };
  const zeros = [
    { name: "zeroPoints", type: typeA, length: m, access: "read" },
    { name: "zeroPointB", type, length: 1, access: "read" },
  ];
  return [
    ...operands.map((operand) => ({ ...operand, type: types[operand.name] })),
    ...(zeroPoints ? zeros : []),
    ...scaleOperands(problem),
  ] as Operand[];
}
