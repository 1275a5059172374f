import { multiply } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { keepPass, type Pass, runSubgraph } from "../infer/walk.js";
import type { Rules } from "../rule.js";
import { commonPattern, instantiate, itemPattern, type Tensor } from "../tensor.js";
import { costless, entry, indices, requireLength } from "./common.js";
import { settle } from "./loop-state.js";
import { lengthOf, sequenceInput } from "./sequences.js";

function runBody(node: NodeContext, inputs: readonly Tensor[]): Pass {
  const pass = runSubgraph(node, node.attributes.graph("body"), inputs);
  requireLength(node, "the body's outputs", pass.outputs, node.outputCount);
  return pass;
}

/** Takes an axis from each tensor, and gives the extent that they share along it. */
function peel(
  node: NodeContext,
  tensors: readonly Tensor[],
  axes: readonly number[] = [],
): [Tensor[], Extent] {
  let common: Extent | undefined;
  const peeled = tensors.map(({ dtype, shape }, index) => {
    if (!shape) return { dtype };
    const axis = node.axis(axes[index] ?? 0, shape.length);
    const extent = entry(shape, axis);
    common = node.same(common ?? extent, extent, "the scanned extents");
    return { dtype, shape: shape.toSpliced(axis, 1) };
  });
  return [peeled, common ?? node.fresh()];
}

const withAxis = (
  node: NodeContext,
  { dtype, shape }: Tensor,
  extent: Extent,
  axis = 0,
): Tensor => ({
  dtype,
  shape: shape?.toSpliced(node.axis(axis, shape.length + 1), 0, extent),
});

function scan(node: NodeContext, inputs: readonly Tensor[], batch: Extent): Tensor[] {
  const stateCount = inputs.length - node.attributes.positive("num_scan_inputs");
  if (stateCount < 0 || stateCount > node.outputCount) node.fail("num_scan_inputs does not fit");
  const inputAxes = node.attributes.integers("scan_input_axes", []);
  const [slices, length] = peel(node, inputs.slice(stateCount), inputAxes);
  const { pass, state } = settle(node, inputs.slice(0, stateCount), (current) => {
    const turn = runBody(node, [...current, ...slices]);
    return { pass: turn, state: turn.outputs };
  });
  keepPass(node, pass, multiply(batch, length));
  const outputAxes = node.attributes.integers("scan_output_axes", []);
  const collected = pass.outputs.slice(stateCount);
  return [
    ...state,
    ...collected.map((each, index) => withAxis(node, each, length, outputAxes[index])),
  ];
}

function scanOfAnyVersion(node: NodeContext): Tensor[] {
  const from = (first: number): Tensor[] =>
    node.inputs.slice(first).map((_, index) => node.input(first + index));
  if (node.opset >= 9) return scan(node, from(0), 1);
  // The first version takes sequence lengths, and has a batch axis on everything.
  const [inputs, batch] = peel(node, from(1));
  return scan(node, inputs, batch).map((output) => withAxis(node, output, batch));
}

function sequenceMap(node: NodeContext): Tensor[] {
  const runOn = (index?: number): Pass =>
    runBody(
      node,
      node.inputs.map((_, position) => {
        const input = node.input(position);
        const sequence = position === 0 ? sequenceInput(node) : input.sequence;
        if (!sequence) return input;
        const item = index === undefined ? undefined : sequence.items?.[index];
        return item ?? instantiate(itemPattern(sequence) ?? {}, node);
      }),
    );
  const { items } = sequenceInput(node);
  if (items) {
    const passes = indices(items.length).map((index) => runOn(index));
    for (const pass of passes) keepPass(node, pass);
    return indices(node.outputCount).map((output) => ({
      sequence: { items: passes.map((pass) => entry(pass.outputs, output)) },
    }));
  }
  // What differs between two passes depends on the item.
  const [first, second] = [runOn(), runOn()];
  const length = lengthOf(sequenceInput(node));
  keepPass(node, first, length ?? node.fresh());
  return first.outputs.map((output, index) => ({
    sequence: { common: commonPattern(output, entry(second.outputs, index)), length },
  }));
}

export const scanRules: Rules = {
  Scan: { outputs: scanOfAnyVersion, ...costless },
  SequenceMap: { outputs: sequenceMap, ...costless },
};
