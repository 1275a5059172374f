import { ModelError } from "../errors.js";
import type { Extent } from "../extent/expression.js";
import type { Declaration, Graph, GraphNode, LocalFunction } from "../graph.js";
import { limits } from "../limits.js";
import type { Tensor } from "../tensor.js";
import { applyRule } from "./apply-rule.js";
import { type Frame, findTensor } from "./frame.js";
import { NodeContext } from "./node-context.js";

export class MissingTensorError extends ModelError {}

/** A finished pass over a subgraph. */
export interface Pass {
  readonly outputs: readonly Tensor[];
  readonly frame: Frame;
}

/** Infers every node of a graph into the frame, which already holds its inputs and constants. */
export function walkGraph(graph: Graph, frame: Frame): void {
  let declarations: Map<string, Declaration> | undefined;
  const declared = (name: string): Declaration | undefined => {
    declarations ??= new Map(graph.declared?.map((entry) => [entry.name, entry]));
    return frame.session.ignoreDeclared ? undefined : declarations.get(name);
  };
  for (const source of frame.order(graph)) {
    const outputs = inferNode(contextOf(source, frame), declared);
    source.outputs.forEach((name, index) => {
      if (name) defineTensor(frame, name, outputs[index] ?? {});
    });
  }
}

export function contextOf(source: GraphNode, frame: Frame): NodeContext {
  const inputs = source.inputs.map((name) =>
    name === "" || frame.omitted?.has(name) ? undefined : requireTensor(frame, name),
  );
  return new NodeContext(source, inputs, frame);
}

function defineTensor({ tensors }: Frame, name: string, tensor: Tensor): void {
  const count = tensors.size;
  if (tensors.set(name, tensor).size === count) {
    throw new ModelError(`tensor "${name}" is made more than once`);
  }
}

function requireTensor(frame: Frame, name: string): Tensor {
  const tensor = findTensor(frame, name);
  if (tensor) return tensor;
  throw new MissingTensorError(
    `tensor "${name}" is used, but no input, constant or node provides it`,
  );
}

function inferNode(
  node: NodeContext,
  declared: (name: string) => Declaration | undefined,
): readonly Tensor[] {
  const { source, frame } = node;
  const rule = frame.session.rules.get(source.operator);
  const local = rule ? undefined : frame.session.localFunction(source);
  if (local) return callFunction(node, local);
  if (!rule) frame.warnings.add(`operator ${source.operator} is unknown`);
  const outputs = rule
    ? applyRule(rule, node)
    : source.outputs.map((name) => frame.session.declaredTensor(declared(name) ?? {}, node));
  frame.steps.push(source);
  return outputs;
}

function runNested(
  node: NodeContext,
  graph: Graph,
  inputs: readonly (Tensor | undefined)[],
  changes: Partial<Frame>,
): Pass {
  const { session, depth, omitted: omittedOutside } = node.frame;
  if (depth >= limits.nesting) {
    throw new ModelError(
      `subgraphs and functions nest deeper than ${limits.nesting}, the limit, at node "${node.name}"`,
    );
  }
  session.countNestedVisits(graph.nodes.length + (graph.constants?.size ?? 0));
  const tensors = new Map(graph.constants);
  const omitted = new Set(changes.outer && omittedOutside);
  graph.inputs.forEach(({ name }, index) => {
    const input = inputs[index];
    if (input) tensors.set(name, input);
    else if (!tensors.has(name)) omitted.add(name);
  });
  const frame: Frame = {
    ...node.frame,
    ...changes,
    tensors,
    omitted,
    depth: depth + 1,
    steps: [],
    warnings: new Set(),
  };
  walkGraph(graph, frame);
  return { frame, outputs: graph.outputs.map((name) => requireTensor(frame, name)) };
}

/** Infers a subgraph of the node. `iterations` is the length of a loop followed step by step. */
export function runSubgraph(
  node: NodeContext,
  graph: Graph,
  inputs: readonly Tensor[],
  iterations = 1,
): Pass {
  const required = graph.inputs.filter(({ name }) => !graph.constants?.has(name)).length;
  if (inputs.length < required || inputs.length > graph.inputs.length) {
    node.fail(`its subgraph takes ${required} inputs, but is given ${inputs.length}`);
  }
  const unrolled = node.frame.unrolled * iterations;
  return runNested(node, graph, inputs, { outer: node.frame, unrolled });
}

/** Makes a pass part of the result, as having run so many times. */
export function keepPass(node: NodeContext, { frame }: Pass, times: Extent = 1): void {
  node.frame.steps.push({ frame, times });
  for (const warning of frame.warnings) node.frame.warnings.add(warning);
}

function callFunction(node: NodeContext, local: LocalFunction): readonly Tensor[] {
  const callerAttributes = new Map(Object.entries(local.defaults ?? {}));
  for (const name of Object.keys(node.source.attributes ?? {})) {
    if (node.attributes.has(name)) callerAttributes.set(name, node.attributes.get(name));
  }
  const opset = local.opsets?.[""] ?? node.opset;
  const pass = runNested(node, local.body, node.inputs, {
    outer: undefined,
    opset,
    callerAttributes,
  });
  keepPass(node, pass);
  return pass.outputs;
}
