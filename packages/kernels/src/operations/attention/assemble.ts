import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type AttentionProblem, attention, attentionSchema } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { DefinedVariant } from "../../define-variant.js";
import type { Family } from "../../family.js";
import { attentionChecks } from "./checks/index.js";
import { attentionOperands, attentionWork } from "./operands.js";
import { attentionAxes } from "./parallel-axes.js";

const largestHead = 256;

/** A head's size is compiled in, so no one kernel is the last resort for all of them. */
const usualHeadSizes = [32, 40, 64, 80, 96, 128, 256];

/** The attention family of some variants, which come in order of preference within a language. */
export function assembleAttention(
  variants: readonly DefinedVariant<AttentionProblem>[],
): Family<AttentionProblem> {
  // Estimates depend on the count of keys, and a growing cache must meet no new kernel. So the
  // untuned choices are ranked by the variants' order alone.
  const ranked = defaultsOf(variants.map((variant) => ({ ...variant, estimateMicros: undefined })));

  const defaults: typeof ranked = (problem, device, wanted) =>
    refuseSizes(problem) ? [] : ranked(problem, device, wanted);

  function refuseDevice(problem: AttentionProblem, device: DeviceInfo): string | undefined {
    if (defaults(problem, device).length > 0) return undefined;
    const { backend, language } = device;
    return language === "wat" && problem.type !== "f32"
      ? `no ${backend} kernel attends in ${problem.type}`
      : `an operand is larger than a ${backend} kernel can address on this device`;
  }

  return {
    name: attentionSchema.op,
    schema: attentionSchema,
    sizes: ["batch", "queries", "keys"],
    variants,
    get specimens(): AttentionProblem[] {
      return ["f32", "f16", "bf16"].flatMap((type) =>
        usualHeadSizes.map((headSize) =>
          attention({ heads: 16, queries: 1024, keys: 1024, headSize, type }),
        ),
      );
    },
    refusal: (problem, device) => refuseSizes(problem) ?? (device && refuseDevice(problem, device)),
    defaults,
    operands: attentionOperands,
    checks: attentionChecks,
    work: attentionWork,
    parallelAxes: attentionAxes,
  };
}

function refuseSizes({ headSize, valueSize }: AttentionProblem): string | undefined {
  const size = Math.max(headSize, valueSize);
  return size > largestHead
    ? `no kernel takes a head of ${size} elements; the most is ${largestHead}`
    : undefined;
}
