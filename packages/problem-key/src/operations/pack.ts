import { defineSchema, type Schema } from "../schema.js";
import { gemm } from "./gemm.js";

/**
 * Puts block-quantised weights from MatMulNBits' layout into the order that CUDA's tensor cores take.
 * Its fields are those of the products that then have `weightLayout=packed`.
 */
export type PackProblem = {
  readonly op: "pack";
  readonly m: number;
  readonly k: number;
  /** The type of the scales. */
  readonly type: "f32" | "f16" | "bf16";
  readonly typeA: "q4" | "q8";
  readonly blockSize: number;
  readonly zeroPoints: boolean;
};

/** The schema of packing weights. */
export const packSchema: Schema<PackProblem> = defineSchema<PackProblem>({
  op: "pack",
  fields: {
    m: { role: "parallel" },
    k: { role: "parallel" },
    type: { role: "type", values: ["f32", "f16", "bf16"], default: "f32" },
    typeA: { role: "type", values: ["q4", "q8"], default: "q4" },
    blockSize: { role: "setting", default: 32 },
    zeroPoints: { role: "flag", default: false },
  },
  operands: ["a", "scales", "zeroPoints", "packedA", "packedScales", "packedZeroPoints"],
  // Making a product of these weights refuses what no product takes.
  check: ({ m, k, typeA, blockSize }) => void gemm({ m, n: 1, k, typeA, blockSize }),
  flops: ({ m, k }) => m * k,
});
