import type { AttentionProblem, GemmProblem, Problem } from "@kernelpick/problem-key";
import { convNode } from "./conv-tensors.js";
import type { NodeInput, OnnxNode } from "./onnx-model.js";

/** ONNX is row-major, so it multiplies B, as [n, k], by A, as [k, m]. */
function gemmNode({ m, n, k, typeA, blockSize }: GemmProblem): OnnxNode {
  if (typeA === "i8") {
    return {
      operator: "MatMulInteger",
      inputs: {
        b: { type: "uint8", dims: [n, k] },
        a: { type: "int8", dims: [k, m], isTransposed: true },
        zeroPointB: { type: "uint8", dims: [] },
        zeroPoints: { type: "int8", dims: [m] },
      },
      output: "c",
      outputType: "int32",
    };
  }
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

/** Queries lie tokens-first. Our keys and values are the operator's cache, once it has filled that. */
function attentionNode(problem: AttentionProblem): OnnxNode {
  const { batch, heads, kvHeads, queries, keys, headSize, causal } = problem;
  const floats = (...dims: number[]): NodeInput => ({ type: "float32", dims: [batch, ...dims] });
  const isGrouped = causal || kvHeads < heads;
  const added = floats(isGrouped ? queries : keys, kvHeads * headSize);
  const inputs = { q: floats(queries, heads * headSize), addedKeys: added, addedValues: added };
  const common = {
    domain: "com.microsoft",
    output: "o",
    caches: { presentKeys: "k", presentValues: "v" },
  };
  if (!isGrouped)
    return { ...common, operator: "MultiHeadAttention", attributes: { num_heads: heads }, inputs };
  const past = floats(kvHeads, keys - queries, headSize);
  return {
    ...common,
    operator: "GroupQueryAttention",
    attributes: { num_heads: heads, kv_num_heads: kvHeads },
    inputs: {
      ...{ ...inputs, pastKeys: past, pastValues: past },
      lastKeys: { type: "int32", dims: [batch], table: new Int32Array(batch).fill(keys - 1) },
      length: { type: "int32", dims: [1], data: Int32Array.of(keys) },
    },
  };
}

const nodes: Readonly<Record<string, (problem: never) => OnnxNode>> = {
  gemm: gemmNode,
  attention: attentionNode,
  conv: convNode,
};

/** What a node must be fed besides a problem's operands, by name. */
export function tablesOf({ inputs }: OnnxNode): [string, ArrayBufferView][] {
  return Object.entries(inputs).flatMap(([name, { table }]) => (table ? [[name, table]] : []));
}

/** The ONNX operator that solves a problem, for onnxruntime-web on either of its devices. */
export function onnxNodeOf(problem: Problem): OnnxNode {
  const nodeOf = nodes[problem.op];
  if (!nodeOf) throw new Error(`no ONNX operator is listed for ${problem.op}`);
  return nodeOf(problem as never);
}
