import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type AttentionProblem, attentionSchema } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { Family } from "../../family.js";
import { mma, mmaDecoding } from "./cuda/mma.js";
import { wgmma } from "./cuda/wgmma.js";
import { attentionOperands, attentionWork } from "./operands.js";
import { attentionAxes } from "./parallel-axes.js";
import { cuda } from "./simt/cuda.js";
import { simtVariants } from "./simt/variants.js";
import { wgsl } from "./simt/wgsl.js";
import { watVariants } from "./wat/variants.js";

const largestHead = 256;

/** In order of preference, within each language. */
const variants = [
  mmaDecoding,
  wgmma,
  mma,
  ...simtVariants(cuda),
  ...simtVariants(wgsl),
  ...watVariants,
];

/**
 * Estimates depend on the count of keys, and a growing cache must meet no new kernel. So the
 * untuned choices are ranked by the variants' order alone.
 */
const ranked = defaultsOf(variants.map((variant) => ({ ...variant, estimateMicros: undefined })));

const defaults: typeof ranked = (problem, device) =>
  refuseSizes(problem) ? [] : ranked(problem, device);

function refuseSizes({ headSize, valueSize }: AttentionProblem): string | undefined {
  const size = Math.max(headSize, valueSize);
  return size > largestHead
    ? `no kernel takes a head of ${size} elements; the most is ${largestHead}`
    : undefined;
}

function refuseDevice(problem: AttentionProblem, device: DeviceInfo): string | undefined {
  if (defaults(problem, device).length > 0) return undefined;
  const { backend, language } = device;
  return language === "wat" && problem.type !== "f32"
    ? `no ${backend} kernel attends in ${problem.type}`
    : `an operand is larger than a ${backend} kernel can address on this device`;
}

/** The family without its checks, for a bundle that only runs kernels. */
export const attentionKernels: Omit<Family<AttentionProblem>, "checks"> = {
  name: attentionSchema.op,
  schema: attentionSchema,
  sizes: ["batch", "queries", "keys"],
  variants,
  refusal: (problem, device) => refuseSizes(problem) ?? (device && refuseDevice(problem, device)),
  defaults,
  operands: attentionOperands,
  work: attentionWork,
  parallelAxes: attentionAxes,
};
