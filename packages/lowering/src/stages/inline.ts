/* Opens up branches and functions, giving their tensors names of their own. */
import {
  type Attribute,
  type Graph,
  type GraphNode,
  type LocalFunction,
  ModelError,
} from "@kernelpick/shape-inference";
import { limits, namesRead, sortedNodes } from "@kernelpick/shape-inference/stepwise";
import type { Task } from "./state.js";

type Rename = (name: string) => string;
type Resolve = (reference: string) => Attribute | undefined;

function renamedGraph(graph: Graph, rename: Rename, resolve: Resolve): Graph {
  const attribute = (value: Attribute | undefined): Attribute | undefined => {
    if (typeof value !== "object") return value;
    if ("reference" in value) return resolve(value.reference);
    return "graph" in value ? { graph: renamedGraph(value.graph, rename, resolve) } : value;
  };
  const nodes = graph.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map(rename),
    outputs: node.outputs.map(rename),
    attributes: Object.fromEntries(
      Object.entries(node.attributes ?? {}).map(([name, value]) => [name, attribute(value)]),
    ),
  }));
  const [inputs, declared] = [graph.inputs, graph.declared ?? []].map((list) =>
    list.map((each) => ({ ...each, name: rename(each.name) })),
  );
  return {
    inputs: inputs ?? [],
    declared,
    nodes,
    outputs: graph.outputs.map(rename),
    constants: new Map(
      [...(graph.constants ?? [])].map(([name, tensor]) => [rename(name), tensor]),
    ),
  };
}

/** The nodes that a graph's outputs need, in order. */
export function tasksOf(graph: Graph, opset: number, depth = 0): Task[] {
  const needed = new Set(graph.outputs);
  const tasks: Task[] = [];
  for (const source of sortedNodes(graph).toReversed()) {
    if (!source.outputs.some((name) => name && needed.has(name))) continue;
    for (const name of namesRead(source)) needed.add(name);
    tasks.push({ source, opset, depth });
  }
  return tasks.reverse();
}

/** The tasks that stand for a node: its graph's constants and nodes, and then its outputs. */
export function inlined(
  { source, opset, depth }: Task,
  given: Graph,
  local?: LocalFunction,
): Task[] {
  if (depth >= limits.nesting) {
    throw new ModelError(`subgraphs and functions nest deeper than ${limits.nesting}, the limit`);
  }
  const actual = new Map(given.inputs.map(({ name }, index) => [name, source.inputs[index] ?? ""]));
  const own = new Set([
    ...(given.constants?.keys() ?? []),
    ...given.nodes.flatMap((node) => node.outputs),
  ]);
  const prefix = source.outputs.find(Boolean);
  const graph = renamedGraph(
    given,
    (name) => actual.get(name) ?? (name && own.has(name) ? `${prefix}/${name}` : name),
    (reference) => source.attributes?.[reference] ?? local?.defaults?.[reference],
  );
  const constants = [...(graph.constants ?? [])].map(
    ([name, tensor]): GraphNode => ({
      operator: "Constant",
      inputs: [],
      outputs: [name],
      attributes: { value: { tensor } },
    }),
  );
  const results = source.outputs.map(
    (name, index): GraphNode => ({
      operator: "Identity",
      inputs: [graph.outputs[index] ?? ""],
      outputs: [name],
    }),
  );
  const whole = {
    inputs: [],
    nodes: [...constants, ...graph.nodes, ...results],
    outputs: source.outputs,
  };
  return tasksOf(whole, local?.opsets?.[""] ?? opset, depth + 1);
}
