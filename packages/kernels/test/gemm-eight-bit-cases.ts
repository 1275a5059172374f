import type { Random } from "@kernelpick/kernels";
import { type GemmProblem, gemm } from "@kernelpick/problem-key";

/** Each kind of factors and scales that the matrix units take, with a result that suits it. */
export const byteKinds = [
  { type: "f8", scales: "block", typeC: "bf16" },
  { type: "f8", scales: "row", typeC: "bf16" },
  { type: "f8", scales: "block", typeC: "f32" },
  { type: "f8", scales: "tensor", typeC: "f16" },
  { type: "f8", typeC: "f32" },
  { type: "i8", typeC: "i32" },
  { type: "u8", typeA: "i8", typeC: "i32", zeroPoints: true },
  { type: "i8", typeA: "u8", typeC: "f32", zeroPoints: true },
  { type: "i8", scales: "row", typeC: "bf16" },
  { type: "u8", scales: "tensor", typeC: "f16" },
];

/** Ragged sizes and any epilogue, mostly in the layout of a linear layer. */
export function randomByteProblem(kind: (typeof byteKinds)[number], random: Random): GemmProblem {
  const pick = <Value>(...values: Value[]) => values[Math.floor(random() * values.length)] as Value;
  const size = (most: number, unit: number) =>
    unit * Math.ceil((most / unit) ** Math.sqrt(random()));
  const [m, n, k] = [size(3000, pick(1, 8, 8)), size(1200, 1), size(6000, pick(1, 16, 16, 16))];
  const epilogues = [
    { bias: true },
    ...(kind.typeC === "i32"
      ? []
      : [
          { alpha: -2, activation: "relu" },
          { bias: true, activation: "gelu" },
        ]),
    ...(kind.type === "f8"
      ? [
          { alpha: 0.5, beta: 2 },
          { m: 2 * m, activation: "swiglu" },
        ]
      : []),
  ];
  return gemm({
    ...{ m, n, k, transA: "T", ...kind },
    ...pick<object>({}, {}, {}, { lda: k + 16, ldb: k + 32 }, { transA: "N" }, { transB: "T" }),
    ...pick({}, {}, {}, { batch: 3 }, { batch: 2, strideA: 0 }),
    ...pick<object>({}, {}, ...epilogues),
  });
}
