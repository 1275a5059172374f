import type { AttentionProblem, GemmProblem, Problem } from "@kernelpick/problem-key";
import type { NodeInput, OnnxNode } from "./onnx-model.js";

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

/** Queries come tokens-first. So do the keys, unless they are grouped or causal, and so in a cache. */
function attentionNode(problem: AttentionProblem): OnnxNode {
  const { batch, heads, kvHeads, queries, keys, headSize, causal } = problem;
  const floats = (...dims: number[]): NodeInput => ({ type: "float32", dims: [batch, ...dims] });
  const common = { domain: "com.microsoft", output: "o" };
  const q = floats(queries, heads * headSize);
  if (!causal && kvHeads === heads) {
    const k = floats(keys, heads * headSize);
    const inputs = { q, k, v: k };
    return { ...common, operator: "MultiHeadAttention", attributes: { num_heads: heads }, inputs };
  }
  const [added, past] = [
    floats(queries, kvHeads * headSize),
    floats(kvHeads, keys - queries, headSize),
  ];
  const counts = (length: number, count: number): NodeInput => ({
    type: "int32",
    dims: [length],
    data: new Int32Array(length).fill(count),
  });
  return {
    ...common,
    operator: "GroupQueryAttention",
    attributes: { num_heads: heads, kv_num_heads: kvHeads },
    inputs: {
      ...{ q, addedKeys: added, addedValues: added, pastKeys: past, pastValues: past },
      ...{ lastKeys: counts(batch, keys - 1), length: counts(1, keys) },
    },
    caches: { presentKeys: "k", presentValues: "v" },
  };
}

const nodes: Readonly<Record<string, (problem: never) => OnnxNode>> = {
  gemm: gemmNode,
  attention: attentionNode,
};

/** The ONNX operator that solves a problem, for onnxruntime-web on either of its devices. */
export function onnxNodeOf(problem: Problem): OnnxNode {
  const nodeOf = nodes[problem.op];
  if (!nodeOf) throw new Error(`no ONNX operator is listed for ${problem.op}`);
  return nodeOf(problem as never);
}
