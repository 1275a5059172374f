import { plus, times } from "../graph/formulas.js";
import { matmul } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { moveAxis, reshape } from "../graph/views.js";
import { isFloat } from "../tensor-type.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";

/** A product as NumPy has it, in which either factor may be a vector. */
export function generalProduct(node: Node, a: Value, b: Value, alpha = 1): Value {
  const left = a.shape.length === 1 ? reshape(a, [1, ...a.shape]) : a;
  const right = b.shape.length === 1 ? reshape(b, [...b.shape, 1]) : b;
  if (!isFloat(a.type) && alpha !== 1) node.refuse("integers and an alpha");
  const result = matmul(left, right, alpha);
  return left === a && right === b ? result : reshape(result, node.shape());
}

function factor(node: Node, index: number): Value {
  const side = "AB"[index];
  const given = node.input(index);
  const rank = given.shape.length;
  const x = node.attributes.flag(`transBatch${side}`) && rank > 2 ? moveAxis(given, 0, -2) : given;
  return node.attributes.flag(`trans${side}`) && rank > 1 ? moveAxis(x, -1, -2) : x;
}

const scaledProduct = (node: Node): Value =>
  generalProduct(node, factor(node, 0), factor(node, 1), node.attributes.number("alpha", 1));

function gemm(node: Node): Value {
  const [addend, beta] = [node.optional(2), node.attributes.number("beta", 1)];
  if (addend && !isFloat(addend.type) && !Number.isInteger(beta))
    node.refuse("integers and a beta");
  return plus(scaledProduct(node), addend && beta !== 0 ? times(addend, beta) : undefined);
}

export const productLowerings: Lowerings = {
  MatMul: operator("", scaledProduct),
  Gemm: operator("alpha beta transA transB", gemm),
  ...inMicrosoftDomain({
    FusedMatMul: operator("alpha transA transB transBatchA transBatchB", scaledProduct),
  }),
};
