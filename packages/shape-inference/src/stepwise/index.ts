/**
 * The parts of inference that other packages build on. They may change in any release.
 * @internal
 * @module
 */
export { attempt } from "../errors.js";
export { negate, sum } from "../extent/arithmetic.js";
export { isAtMost } from "../extent/comparison.js";
export { ceilDivide } from "../extent/division.js";
export { substitute } from "../extent/evaluate.js";
export { isInteger, isSame, soleAtom } from "../extent/expression.js";
export { realArithmetic } from "../extent/real.js";
export { freeNames, namesRead, sortedNodes, subgraphsOf } from "../infer/node-order.js";
export { limits } from "../limits.js";
export { rawValues, shortestDecimal } from "../raw-values.js";
export { entry, indices, listOperand } from "../rules/common.js";
export { contraction } from "../rules/einsum.js";
export { newestOpset } from "../rules/index.js";
export { reducedAxes } from "../rules/reduction.js";
export { permutation } from "../rules/reshaping.js";
export { spans } from "../rules/slicing.js";
export { perAxis } from "../rules/window.js";
export { formatShape, isNumeric } from "../tensor.js";
export { NodeInference } from "./node-inference.js";
