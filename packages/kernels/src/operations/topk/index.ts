import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type TopkProblem, topk } from "@kernelpick/problem-key";
import { defaultsOf } from "../../defaults.js";
import type { DefinedVariant } from "../../define-variant.js";
import type { Family } from "../../family.js";
import type { KernelChoice } from "../../kernel.js";
import { storageBytes } from "../../storage.js";
import { topkChecks } from "./checks.js";
import { cudaDialect } from "./gpu/cuda.js";
import { insertion } from "./gpu/insertion.js";
import { knockout } from "./gpu/knockout.js";
import { pages } from "./gpu/pages.js";
import { radix } from "./gpu/radix.js";
import { sieve } from "./gpu/sieve.js";
import { wgslDialect } from "./gpu/wgsl.js";
import { countLines, isValueType, topkOperands, topkWork, valueTypes } from "./operands.js";
import { watAlgorithms } from "./wat/variants.js";

/** Each language's last algorithm is its last resort. */
const algorithms: readonly DefinedVariant<TopkProblem>[] = [
  ...[cudaDialect, wgslDialect].flatMap((dialect) =>
    [insertion, knockout, sieve, radix, pages].map((algorithm) => algorithm(dialect)),
  ),
  ...watAlgorithms,
];

/**
 * The best k along one axis of `input`, sorted, as `values` and int32 `indices`. NaN is the
 * greatest value, the two zeros are equal, and of equal values the one at the lower index is first.
 */
export const topkFamily: Family<TopkProblem> = {
  name: "topk",
  sizes: ["rows", "n", "k", "inner"],
  variants: algorithms,
  // Their untuned kernels ask nothing of n, and between them take any k.
  specimens: valueTypes.flatMap((type) => [50, 20_000].map((k) => topk({ n: 50_257, k, type }))),
  refusal: (problem, device) =>
    refuseAnywhere(problem) ?? (device && refuseDevice(problem, device)),
  defaults,
  operands: topkOperands,
  checks: topkChecks,
  work: topkWork,
};

const untuned = defaultsOf(algorithms);

function defaults(problem: TopkProblem, device: DeviceInfo): readonly KernelChoice[] {
  return isValueType(problem.type) ? untuned(problem, device) : [];
}

function refuseAnywhere(problem: TopkProblem): string | undefined {
  const { type, n } = problem;
  if (!isValueType(type)) return `no kernel orders ${type}; use f32, f16 or bf16`;
  if (n >= 2 ** 31) return `int32 indices cannot number n=${n} values`;
  return countLines(problem) >= 2 ** 31 ? "rows × inner must be under 2^31" : undefined;
}

function refuseDevice(problem: TopkProblem, { limits }: DeviceInfo): string | undefined {
  for (const { name, type, length } of topkOperands(problem)) {
    const bytes = length * storageBytes[type];
    if (bytes > limits.bindingBytes) {
      return `"${name}" takes ${bytes} bytes, and this device can bind ${limits.bindingBytes}`;
    }
  }
  return undefined;
}
