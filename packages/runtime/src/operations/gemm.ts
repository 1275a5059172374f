import { withOffsets } from "@kernelpick/kernels/core";
import {
  type Fields,
  formatGemm,
  type GemmProblem,
  gemm,
  type Problem,
  rowsOfC,
} from "@kernelpick/problem-key";
import { CallError } from "../call-error.js";
import type { Portfolio } from "../defaults/portfolio.js";
import type { Engine } from "../engine.js";
import type { GemmRuntime } from "../runtime.js";
import type { Kernels } from "./kernels.js";
import type { Given, Operation } from "./operation.js";

const tables = { bias: "bias", scales: "scales", zeroPoints: "zeroPoints" };

const reasons = { unused: "without 4-bit weights", read: "is read since beta is not 0" };

const shifting: Operation["shifting"] = {
  // The kernels for 8-bit factors take no offsets.
  operands: ({ typeA }) =>
    typeA === "q4" ? ["b", "c"] : /8/.test(`${typeA}`) ? [] : ["a", "b", "c"],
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
  const shared = {
    kernels,
    schema: { format: formatGemm },
    portfolios,
    shifting,
    reasons,
    hasGaps,
    namesOperand: () => false,
  };
  return {
    gemm: {
      ...shared,
      labels: { a: "a", b: "b", c: "c", ...tables },
      problemOf: (fields, operands) => productOf("column", fields, operands),
    },
    matmul: {
      ...shared,
      // A row-major C is a column-major Cᵀ = Bᵀ · Aᵀ, so the factors change places.
      labels: { a: "b", b: "a", c: "c", ...tables },
      problemOf: (fields, operands) => productOf("row", fields, operands),
    },
  };
}

export function gemmRuntime(engine: Engine): GemmRuntime {
  return {
    matmul: engine.method("matmul"),
    gemm: engine.method("gemm"),
    warmUp: (op, call: object = {}) => engine.warmUp(op, call as Given),
    useSelector: (selector) => engine.useSelector(selector),
    dispose: () => engine.dispose(),
  };
}

function productOf(order: string, fields: Fields, operands: readonly string[]): Problem {
  if (fields.order !== undefined) {
    throw new CallError("a call has no order: matmul is row-major, and gemm is column-major");
  }
  const [bias, zeroPoints] = [operands.includes("bias"), operands.includes("zeroPoints")];
  return gemm({ bias, zeroPoints, ...fields, order });
}

function hasGaps(problem: Problem, length: number): boolean {
  return length > rowsOfC(problem as GemmProblem) * Number(problem.n) * Number(problem.batch);
}
