import { maximumLength } from "@kernelpick/fft-planner";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type FftProblem, problemFlops } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { Family, Operand, Work } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { fftChecks } from "./checks.js";
import { mostElements } from "./gpu/limits.js";
import { itemLengthsOf, pointBytesOf, shapeOf } from "./parameters.js";
import { plansFor } from "./plans.js";
import { fftConstant } from "./tables.js";
import { variants } from "./variants.js";

/** Batched Fourier transforms in one or two dimensions, unnormalised, from `input` to `output`. */
export const fftFamily: Family<FftProblem> = {
  name: "fft",
  sizes: ["n", "rows", "batch"],
  exactOnly: true,
  variants,
  refusal: (problem, device) =>
    refuseAnywhere(problem) ?? (device && refuseDevice(problem, device)),
  defaults,
  operands,
  checks: fftChecks,
  work,
  constant: fftConstant,
};

function operands(problem: FftProblem): Operand[] {
  const shape = shapeOf(problem);
  const { input, output } = itemLengthsOf(shape);
  return [
    { name: "input", type: shape.type, length: problem.batch * input, access: "read" },
    { name: "output", type: shape.type, length: problem.batch * output, access: "write" },
  ];
}

function work(problem: FftProblem): Work {
  const values = operands(problem).reduce((total, { length }) => total + length, 0);
  return {
    flops: problemFlops(problem) ?? 0,
    bytes: (values * pointBytesOf(shapeOf(problem).type)) / 2,
  };
}

const untuned = defaultsOf(variants);

function defaults(problem: FftProblem, device: DeviceInfo): readonly KernelChoice[] {
  return refuseAnywhere(problem) ? [] : untuned(problem, device);
}

function refuseAnywhere({ n, rows, batch, type }: FftProblem): string | undefined {
  if (type !== "f32" && type !== "f64") return `no kernel transforms ${type}; use f32 or f64`;
  if (Math.max(n, rows) > maximumLength) return "an FFT's axis can be at most 2^27 points long";
  return n * rows * batch > mostElements
    ? "a batch of FFTs must have under 2^31 points"
    : undefined;
}

function refuseDevice(problem: FftProblem, device: DeviceInfo): string | undefined {
  if (device.language === "wgsl" && problem.type === "f64") return "WebGPU has no f64";
  if (defaults(problem, device).length > 0) return undefined;
  if (plansFor(shapeOf(problem), device).size === 0) {
    return "no plan fits this device's workgroups and their shared memory";
  }
  return `every plan needs a buffer beyond this device's ${device.limits.bindingBytes} bytes`;
}
