import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { gemmOperands } from "./operands.js";

type Defaults = Family<GemmProblem>["defaults"];

/** The types of C that go with each type of the factors. */
export const outputTypes: Readonly<Record<string, readonly string[]>> = {
  f16: ["f16", "f32"],
  bf16: ["bf16", "f32"],
  tf32: ["tf32", "f32"],
  f32: ["f32"],
  f64: ["f64"],
};

/** A device is refused the problems for which `defaults` has nothing. */
export function refusalWith(defaults: Defaults): Family<GemmProblem>["refusal"] {
  return (problem, device) =>
    refuseTypes(problem) ?? (device && refuseDevice(problem, device, defaults));
}

function factorTypes({ type, typeA }: GemmProblem): string {
  return typeA === type ? type : `${typeA} by ${type}`;
}

export function refuseTypes(problem: GemmProblem): string | undefined {
  const { type, typeA, typeC, batch, blockSize } = problem;
  const goTogether = typeA === type || (blockSize && type !== "f64" && type !== "tf32");
  if (!goTogether || !outputTypes[type]) return `no kernel multiplies ${factorTypes(problem)}`;
  if (!outputTypes[type].includes(typeC)) return `no kernel turns ${type} into ${typeC}`;
  return blockSize && batch > 1 ? "no kernel takes a batch of quantised weights" : undefined;
}

function refuseDevice(
  problem: GemmProblem,
  device: DeviceInfo,
  defaults: Defaults,
): string | undefined {
  const { backend } = device;
  if (backend !== "cuda" && gemmOperands(problem).some(({ length }) => length >= 2 ** 31)) {
    return `${backend} cannot address an operand of 2^31 elements or more`;
  }
  if (defaults(problem, device).length > 0) return undefined;
  return `no ${backend} kernel multiplies ${factorTypes(problem)} at these sizes on this device`;
}
