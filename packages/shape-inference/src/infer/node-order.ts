import { ModelError } from "../errors.js";
import type { Graph, GraphNode } from "../graph.js";

export const subgraphsOf = (node: GraphNode): Graph[] =>
  Object.values(node.attributes ?? {}).flatMap((value) =>
    typeof value === "object" && "graph" in value ? [value.graph] : [],
  );

/** The names that a node reads, including those that its subgraphs take from outside. */
export function namesRead(node: GraphNode): readonly string[] {
  const subgraphs = node.attributes ? subgraphsOf(node) : [];
  return subgraphs.length > 0 ? [...node.inputs, ...subgraphs.flatMap(freeNames)] : node.inputs;
}

export function freeNames({ inputs, constants, nodes, outputs }: Graph): string[] {
  const own = new Set([
    ...inputs.map((input) => input.name),
    ...(constants?.keys() ?? []),
    ...nodes.flatMap((node) => node.outputs),
  ]);
  return [...new Set([...nodes.flatMap(namesRead), ...outputs])].filter((name) => !own.has(name));
}

/** Depth first, with a stack of its own since chains can be deeper than the call stack. */
function sortNodes(nodes: readonly GraphNode[]): GraphNode[] {
  const producers = new Map(nodes.flatMap((node) => node.outputs.map((name) => [name, node])));
  producers.delete("");
  const sorted = new Set<GraphNode>();
  const opened = new Set<GraphNode>();
  const stack = nodes.toReversed();
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    if (opened.has(node)) {
      sorted.add(node);
      stack.pop();
      continue;
    }
    opened.add(node);
    for (const name of namesRead(node)) {
      const producer = producers.get(name);
      if (!producer || sorted.has(producer)) continue;
      if (opened.has(producer)) throw new ModelError(`tensor "${name}" depends on itself`);
      stack.push(producer);
    }
  }
  return [...sorted];
}

const orders = new WeakMap<Graph, readonly GraphNode[]>();

/** Producers before consumers. A body is sorted once, however often it runs. */
export function sortedNodes(graph: Graph): readonly GraphNode[] {
  const order = orders.get(graph) ?? sortNodes(graph.nodes);
  orders.set(graph, order);
  return order;
}
