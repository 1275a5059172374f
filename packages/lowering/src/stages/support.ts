import type { Graph, Model } from "@kernelpick/shape-inference";
import { subgraphsOf } from "@kernelpick/shape-inference/stepwise";
import { UnsupportedError } from "../errors.js";
import { lowerings } from "../lower/index.js";

/** Earlier ones broadcast by other rules. */
const oldestOpset = 7;

const controlFlow: Readonly<Record<string, readonly string[]>> = {
  If: ["then_branch", "else_branch"],
  Loop: ["body"],
};

/** Refuses what can be refused by name, in every branch, before any of them is taken. */
export function requireSupport({ graph, functions = [], opsets }: Model): void {
  const opset = opsets?.[""] ?? oldestOpset;
  if (opset < oldestOpset) {
    throw new UnsupportedError(
      `the model has opset ${opset}, and the oldest that runs is ${oldestOpset}`,
    );
  }
  const unvisited = new Set<Graph>([graph]);
  for (const { nodes } of unvisited) {
    for (const node of nodes) {
      const { operator } = node;
      const honoured =
        lowerings.get(operator)?.attributes ??
        (Object.hasOwn(controlFlow, operator) ? controlFlow[operator] : undefined);
      const bodies = honoured
        ? []
        : functions.filter((local) => local.operator === operator).map(({ body }) => body);
      const refuse = (what: string): never => {
        throw new UnsupportedError(
          `node "${node.name || node.outputs[0]}": ${what} is not supported`,
          operator,
        );
      };
      if (!honoured && bodies.length === 0) refuse(`the operator ${operator}`);
      const other =
        honoured && Object.keys(node.attributes ?? {}).find((name) => !honoured.includes(name));
      if (other) refuse(`the attribute ${other} of ${operator}`);
      for (const inner of [...bodies, ...subgraphsOf(node)]) unvisited.add(inner);
    }
  }
}
