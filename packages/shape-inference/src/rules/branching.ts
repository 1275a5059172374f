import { attempt, ShapeError } from "../errors.js";
import { subtract } from "../extent/arithmetic.js";
import { choose } from "../extent/comparison.js";
import { type Extent, isInteger, isSame } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { keepPass, type Pass, runSubgraph } from "../infer/walk.js";
import type { Rules } from "../rule.js";
import { commonSequence, isNumeric, type Tensor } from "../tensor.js";
import { costless, entry, requireLength } from "./common.js";

/** What holds of an output whichever branch is taken, in terms of the condition if that is known. */
function merge(node: NodeContext, condition: Extent | undefined, a: Tensor, b: Tensor): Tensor {
  if (a.sequence || b.sequence) {
    return { sequence: commonSequence(a.sequence ?? {}, b.sequence ?? {}) };
  }
  const dtype = a.dtype ?? b.dtype;
  const others = b.shape;
  if (!a.shape || a.shape.length !== others?.length) return { dtype };
  const either = (x: Extent | undefined, y: Extent | undefined): Extent | undefined => {
    if (x === undefined || y === undefined) return undefined;
    if (isSame(x, y)) return x;
    if (condition === undefined || !isInteger(x) || !isInteger(y)) return undefined;
    return attempt(() => choose(condition, x, y));
  };
  const shape = a.shape.map((extent, axis) => either(extent, others[axis]) ?? node.fresh());
  const values = isNumeric(shape)
    ? a.values?.map((value, index) => either(value, b.values?.[index]))
    : undefined;
  return { dtype, shape, values };
}

function runBranch(node: NodeContext, name: string): Pass {
  const pass = runSubgraph(node, node.attributes.graph(name), []);
  requireLength(node, `the outputs of ${name}`, pass.outputs, node.outputCount);
  return pass;
}

/** A branch that contradicts its inputs' shapes cannot be the one that is taken. */
function tryBranch(node: NodeContext, name: string): Pass | undefined {
  try {
    return runBranch(node, name);
  } catch (error) {
    if (error instanceof ShapeError) return undefined;
    throw error;
  }
}

function branch(node: NodeContext): readonly Tensor[] {
  const take = (pass: Pass): readonly Tensor[] => {
    keepPass(node, pass);
    return pass.outputs;
  };
  const condition = node.scalar(0);
  if (typeof condition === "number") {
    return take(runBranch(node, condition ? "then_branch" : "else_branch"));
  }
  const whenTrue = tryBranch(node, "then_branch");
  if (!whenTrue) return take(runBranch(node, "else_branch"));
  const whenFalse = tryBranch(node, "else_branch");
  if (!whenFalse) return take(whenTrue);
  const taken = condition ?? node.fresh();
  keepPass(node, whenTrue, taken);
  keepPass(node, whenFalse, subtract(1, taken));
  return whenTrue.outputs.map((output, index) =>
    merge(node, condition, output, entry(whenFalse.outputs, index)),
  );
}

export const branchingRules: Rules = {
  If: { needsValues: [0], outputs: branch, ...costless },
};
