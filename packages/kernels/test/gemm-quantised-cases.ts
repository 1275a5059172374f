import { type Check, gemmFamily, type Random } from "@kernelpick/kernels";
import { type GemmProblem, gemm } from "@kernelpick/problem-key";
import { type hopper, randomChoice } from "./gemm-cuda-cases.js";

export const tensorCoreVariants = gemmFamily.variants.filter(({ name }) =>
  /^cuda-quantised-.*mma$/.test(name),
);

const picker =
  (random: Random) =>
  <Value>(...values: Value[]) =>
    values[Math.floor(random() * values.length)] as Value;

/** Ragged edges, and every type, block and epilogue. */
export function randomProblem(random: Random): GemmProblem {
  const pick = picker(random);
  const [type, k] = [pick("f16", "bf16", "f32"), pick(8, 96, 128, 200, 1152, 4096, 5000)];
  const m = pick(2, 38, 64, 304, 1032, 2050, 9008);
  const weightLayout = pick("rows", "packed");
  return gemm({
    ...{ m, n: pick(1, 2, 3, 7, 16, 20, 70, 130, 300), k, ldb: k + pick(0, 0, 8) },
    ...{ type, typeC: pick(type, type, "f32"), typeA: pick("q4", "q8") },
    ...{ weightLayout, zeroPoints: pick(true, false) },
    blockSize: pick(weightLayout === "packed" ? 16 : 32, 32, 64, 128, 128, 256),
    ...{ bias: pick(true, false), alpha: pick(1, 1, -0.5) },
    ...pick(
      {},
      { m: m + 1, beta: 2 },
      { activation: pick("relu", "gelu") },
      { activation: pick("swiglu", "geglu") },
    ),
  });
}

export function randomCases(
  variant: (typeof tensorCoreVariants)[number],
  device: typeof hopper,
  count: number,
  random: Random,
) {
  return Array.from({ length: count }, () => randomProblem(random)).flatMap((problem) => {
    const choice = randomChoice(variant, problem, device, random);
    return choice ? [{ problem, choice }] : [];
  });
}

/**
 * Rows whose scales are zero, negative, or far apart in size. Within a row every product has the
 * same sign, so that each result must be right to its own last digits.
 */
export function extremeScales(
  type: string,
  random: Random,
): { problem: GemmProblem; check: Check } {
  const pick = picker(random);
  const [m, n, k, blockSize] = [128, 16, 1024, 128];
  const blocks = k / blockSize;
  const exponents = type === "f16" ? [-22, -14, 0, 15] : [-90, -40, -25, -24, 0, 50];
  const scales = Float64Array.from({ length: m * blocks }, (_, at) => {
    const row = Math.floor(at / blocks);
    const exponent = pick(...exponents.slice(0, 1 + (row % exponents.length)));
    return row % 7 === 0 ? 0 : (-1) ** (row >> 3) * pick(0, 1, 1.25, 1.75) * 2 ** exponent;
  });
  // Each byte holds the weights 1 and 3, and column j of B is all j + 1.
  const b = Float64Array.from({ length: n * k }, (_, at) => 1 + Math.floor(at / k));
  const c = Float64Array.from({ length: m * n }, (_, at) => {
    const row = scales.subarray((at % m) * blocks, ((at % m) + 1) * blocks);
    return 2 * blockSize * (1 + Math.floor(at / m)) * row.reduce((sum, scale) => sum + scale);
  });
  const a = new Float64Array((m * k) / 2).fill(0xb9);
  return {
    problem: gemm({ m, n, k, type, typeC: "f32", typeA: "q4", blockSize }),
    check: {
      name: "extreme scales",
      inputs: { a: { values: a }, scales: { values: scales }, b: { values: b } },
      outputs: { c: { values: c, tolerance: { absolute: 0, relative: 2e-5 } } },
    },
  };
}
