import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type ConvProblem, convSchema } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { DefinedVariant } from "../../define-variant.js";
import type { Family } from "../../family.js";
import { outermostAxis } from "../../partition.js";
import { storageBytes, storageOf } from "../../storage.js";
import { convChecks } from "./checks.js";
import { lastResort } from "./direct/variant.js";
import { convOperands, convWork } from "./operands.js";
import { rowAxes } from "./parallel-axes.js";
import { mostElements } from "./signature.js";

/** The convolution family, in the languages of the given variants. */
export function assembleConv(
  variants: readonly DefinedVariant<ConvProblem>[],
): Family<ConvProblem> {
  const family: Family<ConvProblem> = {
    name: convSchema.op,
    schema: convSchema,
    sizes: convSchema.sizes,
    variants,
    refusal,
    defaults: defaultsOf(variants, (problem, device) =>
      refusal(problem, device) ? undefined : lastResort(problem, device),
    ),
    operands: convOperands,
    checks: convChecks,
    work: convWork,
    parallelAxes: (problem) => [outermostAxis(family, problem, "batch"), ...rowAxes(problem)],
  };
  return family;
}

function refusal(problem: ConvProblem, device?: DeviceInfo): string | undefined {
  for (const { name, type, length } of convOperands(problem)) {
    if (length > mostElements) return `"${name}" has ${length} elements, and the most is 2^30`;
    const bytes = length * storageBytes[type];
    if (device && bytes > device.limits.bindingBytes) {
      return `"${name}" takes ${bytes} bytes, and this device can bind ${device.limits.bindingBytes}`;
    }
  }
  const isShort = storageOf(problem.type) !== "f32";
  return isShort && device?.language === "wat"
    ? `no ${device.backend} kernel convolves ${problem.type}`
    : undefined;
}
