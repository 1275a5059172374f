/* Nodes that the host runs between two plans. */
import type { TensorType } from "@kernelpick/problem-key";
import {
  type Attributes,
  type Graph,
  type NodeContext,
  symbol,
  type Tensor,
} from "@kernelpick/shape-inference";
import { freeNames } from "@kernelpick/shape-inference/stepwise";
import type { Value } from "../graph/value.js";
import type { Node } from "../lower/node.js";
import { isFloat, tensorTypeOf } from "../tensor-type.js";
import { tasksOf } from "./inline.js";
import type { Slot, State } from "./state.js";

/** What the host is told of a node. */
export interface HostCall {
  /** The node's name. */
  readonly label: string;
  /** As the model names it. */
  readonly operator: string;
  /** The version of ONNX's operator set. */
  readonly opset: number;
  /** The node's own. */
  readonly attributes: Attributes;
  /** An empty name leaves one out. A loop's are followed by what its body takes from outside. */
  readonly inputs: readonly string[];
  /** An empty name leaves one out. */
  readonly outputs: readonly string[];
}

export interface LoopBody {
  readonly inputs: readonly string[];
  readonly state: State;
  readonly declared: readonly { type: TensorType; dims: readonly number[] }[];
}

export interface HostNode {
  readonly node: NodeContext;
  /** A loop's are followed by what its body takes from outside. */
  readonly inputs: readonly (Value | undefined)[];
  /** What is known of each output. */
  readonly slots: readonly Slot[];
  readonly body?: LoopBody;
}

/** The tensors around a node. */
export interface Scope {
  slot(name: string): Slot;
  /** A tensor in the type that the model gives it. */
  declared(name: string): Value;
}

/** Each extent that inference could not tell becomes a symbol, which the result then binds. */
export function hostSlots(node: Node, outputs: readonly Tensor[], isExact: boolean): Slot[] {
  return outputs.map(({ dtype, shape }, index) => {
    const name = node.context.source.outputs[index];
    const own = shape?.map((extent, axis) =>
      isExact || typeof extent === "number" ? extent : symbol(`${name}[${axis}]`),
    );
    const type = node.type(index);
    return { tensor: { dtype, shape: own }, held: { type: isFloat(type) ? "f32" : type } };
  });
}

function declaredIn({ declared = [] }: Graph, name: string): LoopBody["declared"][number] {
  const { dtype, shape = [] } = declared.findLast((each) => each.name === name) ?? {};
  return {
    type: tensorTypeOf(dtype) ?? "f32",
    dims: shape.map((extent) => (typeof extent === "number" ? extent : 0)),
  };
}

const unknown: Slot = { tensor: {}, held: { type: undefined } };

/** A loop's body is a model of its own, which is lowered for the shapes that it meets. */
export function loopNode(node: NodeContext, scope: Scope): HostNode {
  const graph = node.attributes.graph("body");
  const outer = freeNames(graph).filter(Boolean);
  const captured = outer.filter((name) => !scope.declared(name).isConstant);
  const inputs = [...graph.inputs.map(({ name }) => name), ...captured];
  const slots = new Map<string, Slot>();
  for (const [name, tensor] of graph.constants ?? []) slots.set(name, { tensor });
  for (const name of outer) slots.set(name, { ...scope.slot(name), held: undefined });
  for (const name of inputs) slots.set(name, unknown);
  const state = {
    tasks: tasksOf(graph, node.opset),
    slots,
    known: new Map(),
    outputs: graph.outputs,
  };
  return {
    node,
    inputs: [...node.source.inputs, ...captured].map((name) =>
      name ? scope.declared(name) : undefined,
    ),
    slots: node.source.outputs.map(() => unknown),
    body: { inputs, state, declared: graph.outputs.map((name) => declaredIn(graph, name)) },
  };
}
