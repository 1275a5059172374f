import { maximum } from "../extent/comparison.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { keepPass, type Pass, runSubgraph } from "../infer/walk.js";
import { limits } from "../limits.js";
import type { Rules } from "../rule.js";
import { commonPattern, instantiate, type Pattern, type Tensor } from "../tensor.js";
import { costless, entry, indices, requireLength } from "./common.js";
import { settle } from "./loop-state.js";

const scalar = (dtype: "INT64" | "BOOL", value: Extent | undefined): Tensor => ({
  dtype,
  shape: [],
  values: [value],
});

const initialState = (node: NodeContext): Tensor[] =>
  node.inputs.slice(2).map((_, index) => node.input(index + 2));

/** The condition as the body gets it: the given tensor, whose shape may be [1], or a scalar. */
const conditionTensor = (node: NodeContext, value: Extent | undefined): Tensor =>
  node.has(1) && node.input(1).shape?.length
    ? { dtype: "BOOL", shape: node.shape(1).map(() => 1), values: [value] }
    : scalar("BOOL", value);

/** Runs the body, whose outputs are the condition, the state and then what it collects. */
function runBody(node: NodeContext, inputs: readonly Tensor[], iterations?: number): Pass {
  const pass = runSubgraph(node, node.attributes.graph("body"), inputs, iterations);
  requireLength(node, "the body's outputs", pass.outputs, node.outputCount + 1);
  if (pass.outputs.length < inputs.length - 1) node.fail("the body does not return its state");
  return pass;
}

/** Whether the body asks for another turn. */
const goesOn = (pass: Pass): Extent | undefined => entry(pass.outputs, 0).values?.[0];

function stacked(node: NodeContext, pattern: Pattern, count: Extent): Tensor {
  const { dtype, shape } = pattern;
  return instantiate({ dtype, shape: shape && [count, ...shape] }, node);
}

/** Follows a short loop turn by turn, which is exact even where shapes grow. */
function unroll(node: NodeContext): Tensor[] | undefined {
  const most = Math.floor(limits.unrolledIterations / node.frame.unrolled);
  const limit = node.has(0) ? node.scalar(0) : Infinity;
  let condition = node.has(1) ? node.scalar(1) : 1;
  if (typeof limit !== "number" || (limit > most && !node.has(1))) return undefined;
  let state: readonly Tensor[] = initialState(node);
  const passes: Pass[] = [];
  while (passes.length < limit && condition !== 0) {
    if (condition !== 1 || passes.length >= most || !node.frame.session.affordsUnrolling)
      return undefined;
    const inputs = [scalar("INT64", passes.length), conditionTensor(node, 1), ...state];
    const pass = runBody(node, inputs, Math.min(limit, most));
    passes.push(pass);
    state = pass.outputs.slice(1, 1 + state.length);
    condition = goesOn(pass);
  }
  // Without a condition input the specification ignores the body's, but runtimes obey it.
  if (passes.length === 0 || (passes.length < limit && !node.has(1))) return undefined;
  for (const pass of passes) keepPass(node, pass);
  const collected = indices(node.outputCount - state.length).map((index) => {
    const turns: Pattern[] = passes.map((pass) => entry(pass.outputs, 1 + state.length + index));
    return stacked(node, turns.reduce(commonPattern), passes.length);
  });
  return [...state, ...collected];
}

/** Describes every turn at once. */
function summarise(node: NodeContext): Tensor[] {
  const initial = initialState(node);
  const { pass, state } = settle(node, initial, (current) => {
    const inputs = [scalar("INT64", undefined), conditionTensor(node, 1), ...current];
    const turn = runBody(node, inputs);
    return { pass: turn, state: turn.outputs.slice(1) };
  });
  const limit = node.has(0) ? node.scalar(0) : undefined;
  const starts = node.has(1) ? node.scalar(1) : 1;
  const reachesLimit = limit !== undefined && starts === 1 && goesOn(pass) === 1;
  const neverRuns = starts === 0 || limit === 0;
  const turns = neverRuns ? 0 : reachesLimit ? maximum(limit, 0) : node.fresh();
  keepPass(node, pass, turns);
  const collected = pass.outputs
    .slice(1 + initial.length)
    .map((each) => stacked(node, each, turns));
  return [...(neverRuns ? initial : state), ...collected];
}

export const loopRules: Rules = {
  Loop: {
    needsValues: [0, 1],
    outputs: (node) => unroll(node) ?? summarise(node),
    ...costless,
  },
};
