import { withOffsets } from "@kernelpick/kernels";
import { type Fields, gemm, gemmSchema, type Problem } from "@kernelpick/problem-key";
import { CallError } from "../call-error.js";
import type { Portfolio } from "../defaults/portfolio.js";
import type { Given, Kernels, Operation } from "./operation.js";

const tables = { bias: "bias", scales: "scales", zeroPoints: "zeroPoints" };

const shifting: Operation["shifting"] = {
  operands: ({ typeA }) => (typeA === "q4" ? ["b", "c"] : ["a", "b", "c"]),
  shift({ choice, problem }, { a: offsetA = 0, b: offsetB = 0, c: offsetC = 0 }) {
    const offsets = { offsetA, offsetB, offsetC };
    return {
      choice: withOffsets(choice, offsets),
      problem: { offsetA, offsetB, offsetC, ...problem },
    };
  },
};

export function productOperations(
  kernels: Kernels,
  portfolios: readonly Portfolio[],
): Record<"matmul" | "gemm", Operation> {
  const shared = { kernels, schema: gemmSchema, portfolios, shifting, countWritten };
  return {
    gemm: {
      ...shared,
      labels: { a: "a", b: "b", c: "c", ...tables },
      problemOf: (fields, call) => productOf("column", fields, call),
    },
    matmul: {
      ...shared,
      // A row-major C is a column-major Cᵀ = Bᵀ · Aᵀ, so the factors change places.
      labels: { a: "b", b: "a", c: "c", ...tables },
      problemOf: (fields, call) => productOf("row", fields, call),
    },
  };
}

function productOf(order: string, fields: Fields, { bias, zeroPoints }: Given): Problem {
  if (fields.order !== undefined) {
    throw new CallError("a call has no order: matmul is row-major, and gemm is column-major");
  }
  return gemm({ bias: Boolean(bias), zeroPoints: Boolean(zeroPoints), ...fields, order });
}

function countWritten({ m, n, batch }: Problem): number {
  return Number(m) * Number(n) * Number(batch);
}
