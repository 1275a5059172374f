/* onnxruntime's routers and gates, which begin with a plain product. */
import { multiply, product, subtract } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { ProductWork } from "../work.js";
import { inMicrosoftDomain, shape2, shape4 } from "./common.js";
import { factor, matrixProduct } from "./matrix-product.js";

const leading = (node: NodeContext): Extent[] => node.shape(0).slice(0, -1);

/** So many rows times the matrix at an input. */
function projection(node: NodeContext, index: number, rows = product(leading(node))): ProductWork {
  const left = { shape: [rows, shape2(node, index)[0]], dtype: node.type(0) };
  return matrixProduct(node, left, factor(node, index)).work();
}

const routerAndGate: ShapeRule = {
  shapes(node) {
    const routes = node.attributes.integer("router_size");
    const inner = floorDivide(subtract(shape2(node, 1)[1], routes), 2);
    return [routes, inner].map((width) => [...leading(node), width]);
  },
  work: (node) => [projection(node, 1)],
};

const groupRouter: ShapeRule = {
  types: (node) => [node.type(0), "FLOAT", "FLOAT"],
  shapes(node) {
    const scores = [product(leading(node)), node.extent(1, 0)];
    return [scores, scores, scores];
  },
  work: (node) =>
    node.has(2) ? [matrixProduct(node, factor(node, 0), factor(node, 2, true)).work()] : [],
};

const lowRankMix: ShapeRule = {
  shapes(node) {
    const branches = node.attributes.positive("num_branches");
    const [streams, width] = [node.shape(0), floorDivide(node.extent(0, -1), branches)];
    return [streams.with(-1, width), streams.with(-1, branches), streams];
  },
  work: (node) => [2, 3, 4].filter((at) => node.has(at)).map((at) => projection(node, at)),
};

const gatedPositionBias: ShapeRule = {
  shapes: (node) => [shape4(node, 2).with(0, node.extent(node.has(6) ? 6 : 0, 0))],
  work(node) {
    const rows = multiply(product(leading(node)), node.attributes.positive("num_heads"));
    return [{ ...projection(node, 3, rows), bias: true }];
  },
};

export const gateProjectionRules: Rules = inMicrosoftDomain({
  RouterGateUpProj: routerAndGate,
  MoEGroupRouter: groupRouter,
  HyperConnectionLowRankMix: lowRankMix,
  GatedRelativePositionBias: gatedPositionBias,
});
