import type { GemmProblem, Problem } from "@kernelpick/problem-key";
import type { OnnxNode } from "./onnx-model.js";

/** ONNX is row-major, so it multiplies B, as [n, k], by A, as [k, m]. */
function gemmNode({ m, n, k, typeA, blockSize }: GemmProblem): OnnxNode {
  if (typeA !== "q4") {
    return {
      operator: "MatMul",
      inputs: { b: { type: "float32", dims: [n, k] }, a: { type: "float32", dims: [k, m] } },
      output: "c",
    };
  }
  const blocks = Math.ceil(k / blockSize);
  return {
    operator: "MatMulNBits",
    domain: "com.microsoft",
    attributes: { K: k, N: m, bits: 4, block_size: blockSize },
    inputs: {
      b: { type: "float32", dims: [1, n, k] },
      a: { type: "uint8", dims: [m, blocks, blockSize / 2] },
      scales: { type: "float32", dims: [m, blocks] },
    },
    output: "c",
  };
}

const nodes: Readonly<Record<string, (problem: never) => OnnxNode>> = { gemm: gemmNode };

/** The ONNX operator that solves a problem, for onnxruntime-web on either of its devices. */
export function onnxNodeOf(problem: Problem): OnnxNode {
  const nodeOf = nodes[problem.op];
  if (!nodeOf) throw new Error(`no ONNX operator is listed for ${problem.op}`);
  return nodeOf(problem as never);
}
