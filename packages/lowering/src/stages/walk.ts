/* Lowers all the nodes that can be lowered before anything has to be read or run on the host. */
import type { TensorType } from "@kernelpick/problem-key";
import {
  type Attributes,
  type Graph,
  ModelError,
  type NodeContext,
  ShapeError,
  symbol,
  type Tensor,
} from "@kernelpick/shape-inference";
import { freeNames, limits, NodeInference, namesRead } from "@kernelpick/shape-inference/stepwise";
import { type Extent, entry, isNumeric } from "../extents.js";
import { cast } from "../graph/formulas.js";
import { labelled, type Value } from "../graph/value.js";
import { hostLowerings } from "../lower/host.js";
import { lowerings } from "../lower/index.js";
import { type HostWork, type Lowering, Node, ValuesNeeded } from "../lower/node.js";
import { isFloat, tensorTypeOf } from "../tensor-type.js";
import { type Context, knownValues, storedType } from "./context.js";
import { inlined, tasksOf } from "./inline.js";
import type { Slot, State, Task } from "./state.js";

/** Ends a walk that only numbers can continue, as when a symbol may or may not be 1. */
export class SizesNeeded extends Error {}

/** A node for the host. A loop's inputs are followed by what its body takes from outside. */
export interface HostNode {
  readonly label: string;
  readonly operator: string;
  readonly opset: number;
  readonly attributes: Attributes;
  readonly inputs: readonly (Value | undefined)[];
  readonly outputs: readonly string[];
  readonly body?: {
    readonly inputs: readonly string[];
    readonly state: State;
    readonly declared: readonly { type: TensorType; dims: readonly number[] }[];
  };
}

function declaredIn({ declared = [] }: Graph, name: string): { type: TensorType; dims: number[] } {
  const { dtype, shape = [] } = declared.findLast((each) => each.name === name) ?? {};
  return {
    type: tensorTypeOf(dtype) ?? "f32",
    dims: shape.map((extent) => (typeof extent === "number" ? extent : 0)),
  };
}

export class Walk {
  readonly slots: Map<string, Slot>;
  /** The results of the host, which the next stage may use. */
  readonly promised = new Map<string, Slot>();
  readonly hostNodes: HostNode[] = [];
  /** The tensors whose values the tasks that are left wait for. */
  readonly needs = new Set<string>();
  readonly left: Task[] = [];
  readonly #inference: NodeInference;
  readonly #context: Context;
  readonly #state: State;
  readonly #later = new Set<string>();
  readonly #sources = new Map<string, Value>();

  constructor(context: Context, state: State) {
    this.#context = context;
    this.#state = state;
    this.#inference = new NodeInference(context.model);
    this.slots = new Map();
    for (const [name, slot] of state.slots) this.#define(name, slot);
    const queue = state.tasks.toReversed();
    for (let task = queue.pop(), inner = 0; task; task = queue.pop()) {
      const opened = this.#visit(task) ?? [];
      inner += opened.length;
      if (inner > limits.nestedVisits) {
        throw new ModelError(
          `the model's subgraphs and functions expand to over ${limits.nestedVisits} nodes, the limit`,
        );
      }
      for (const each of opened.reverse()) queue.push(each);
    }
  }

  /** Pairs of extents that have been taken as equal. */
  get equalities(): readonly (readonly [Extent, Extent])[] {
    return this.#inference.equalities;
  }

  isLater(name: string): boolean {
    return this.#later.has(name);
  }

  slot(name: string): Slot {
    const slot = this.slots.get(name);
    if (slot) return slot;
    throw new ModelError(`tensor "${name}" is used, but no input, constant or node provides it`);
  }

  valueOf(name: string): Value {
    const slot = this.slot(name);
    const value = slot.value ?? this.#sources.get(name) ?? this.#context.sourceValue(name, slot);
    this.#sources.set(name, value);
    return value;
  }

  #define(name: string, slot: Slot): void {
    if (slot.held && !slot.tensor.shape) throw new SizesNeeded();
    const known = this.#state.known.get(name);
    if (name)
      this.slots.set(
        name,
        known ? { held: slot.held, tensor: { dtype: slot.tensor.dtype, ...known } } : slot,
      );
  }

  #postpone(task: Task): void {
    this.left.push(task);
    for (const name of task.source.outputs) if (name) this.#later.add(name);
  }

  /** Gives the tasks that take the place of this one, if any do. */
  #visit(task: Task): Task[] | undefined {
    const { source, opset } = task;
    if (namesRead(source).some((name) => this.#later.has(name))) return void this.#postpone(task);
    const inputs = source.inputs.map((name) => (name ? this.slot(name).tensor : undefined));
    const node = this.#inference.context(source, inputs, opset);
    const lowering = lowerings.get(source.operator);
    try {
      if (lowering) return void this.#lower(node, lowering);
      if (source.operator === "Loop") return void this.#loop(node, task);
      const local = this.#inference.localFunction(source);
      if (local) return inlined(task, local.body, local);
      const [condition] = node.numbers(0) ?? [];
      if (condition === undefined) throw new ValuesNeeded(0);
      return inlined(task, node.attributes.graph(condition ? "then_branch" : "else_branch"));
    } catch (error) {
      if (!(error instanceof ValuesNeeded)) throw error;
      const missing = this.#inference
        .needsValues(source.operator)
        .filter((index) => this.#lacksValues(node, index));
      for (const index of [error.index, ...missing]) this.needs.add(entry(source.inputs, index));
      return void this.#postpone(task);
    }
  }

  #lacksValues(node: NodeContext, index: number): boolean {
    const input = node.inputs[index];
    return (
      input !== undefined &&
      !input.shape?.includes(0) &&
      !input.values?.every((value) => value !== undefined)
    );
  }

  #lower(context: NodeContext, lowering: Lowering): void {
    const { operator, inputs: names, outputs: results } = context.source;
    const isForHost = Object.hasOwn(hostLowerings, operator);
    const lacking = this.#inference
      .needsValues(operator)
      .find((index) => this.#lacksValues(context, index));
    if (lacking !== undefined && !isForHost) throw new ValuesNeeded(lacking);
    const { outputs, isExact } = this.#inference.infer(context);
    const isInModel =
      operator === "Constant" &&
      !context.attributes.has("value_ints") &&
      !context.attributes.has("value_floats");
    if (isInModel || outputs.every((output) => output.shape && knownValues(output))) {
      for (const [index, name] of results.entries())
        this.#define(name, { tensor: entry(outputs, index) });
      return;
    }
    const node = new Node(context, outputs, {
      input: (index) => this.valueOf(entry(names, index)),
      typeOf: (tensor) => this.#context.computedType(storedType(context.name, tensor)),
    });
    if (!isExact && !isForHost) {
      const hasSymbols = context.inputs.some(
        (input) => input && !(isNumeric(input.shape) && isNumeric(input.values ?? [])),
      );
      throw hasSymbols
        ? new SizesNeeded()
        : node.refuse("a result whose shape runtimes disagree on");
    }
    const lowered = this.#located(context, () => lowering.lower(node));
    if ("onHost" in lowered) this.#promise(node, lowered, outputs, isExact);
    else this.#keep(node, "kind" in lowered ? [lowered] : lowered, outputs);
  }

  #keep(node: Node, values: readonly (Value | undefined)[], outputs: readonly Tensor[]): void {
    const { context } = node;
    for (const [index, name] of context.source.outputs.entries()) {
      if (!name) continue;
      const value = labelled(values[index] ?? node.refuse(`output ${index}`), context.name);
      const stated = node.shape(index);
      if (stated.length !== value.shape.length)
        context.fail("its inputs do not broadcast to its result");
      this.#inference.equalities.push(
        ...stated.map((extent, axis): [Extent, Extent] => [extent, entry(value.shape, axis)]),
      );
      const { dtype, values: followed } = entry(outputs, index);
      this.#define(name, { tensor: { dtype, shape: value.shape, values: followed }, value });
    }
  }

  /** Views know no node, so their complaints are given one here. */
  #located<Result>(node: NodeContext, lower: () => Result): Result {
    try {
      return lower();
    } catch (error) {
      if (error instanceof ShapeError && !error.message.startsWith("node "))
        node.fail(error.message);
      throw error;
    }
  }

  #toHost(
    { name: label, source, opset }: NodeContext,
    inputs: HostNode["inputs"],
    slots: readonly Slot[],
    body?: HostNode["body"],
  ): void {
    const { operator, attributes = {}, outputs } = source;
    this.hostNodes.push({ label, operator, opset, attributes, inputs, outputs, body });
    for (const [index, name] of outputs.entries()) {
      if (!name) continue;
      this.#later.add(name);
      this.promised.set(name, entry(slots, index));
    }
  }

  #promise(node: Node, { onHost }: HostWork, outputs: readonly Tensor[], isExact: boolean): void {
    const slots = outputs.map(({ dtype, shape }, index): Slot => {
      const name = node.context.source.outputs[index];
      const own = shape?.map((extent, axis) =>
        isExact || typeof extent === "number" ? extent : symbol(`${name}[${axis}]`),
      );
      return {
        tensor: { dtype, shape: own },
        held: { type: isFloat(node.type(index)) ? "f32" : node.type(index) },
      };
    });
    this.#toHost(node.context, onHost, slots);
  }

  /** The body is a model of its own, which is lowered for the shapes that it meets. */
  #loop(node: NodeContext, { source, opset }: Task): void {
    const graph = node.attributes.graph("body");
    const unknown: Slot = { tensor: {}, held: { type: undefined } };
    const slots = new Map<string, Slot>(
      [...(graph.constants ?? [])].map(([name, tensor]) => [name, { tensor }]),
    );
    const captured = freeNames(graph).filter((name) => {
      const slot = name ? this.slot(name) : undefined;
      const isConstant = slot && this.valueOf(name).isConstant;
      if (isConstant) slots.set(name, { tensor: slot.tensor, value: slot.value });
      return slot && !isConstant;
    });
    const inputs = [...graph.inputs.map(({ name }) => name), ...captured];
    for (const name of inputs) slots.set(name, unknown);
    const state = { tasks: tasksOf(graph, opset), slots, known: new Map(), outputs: graph.outputs };
    const values = [...source.inputs, ...captured].map((name) =>
      name ? this.declared(name) : undefined,
    );
    this.#toHost(
      node,
      values,
      source.outputs.map(() => unknown),
      { inputs, state, declared: graph.outputs.map((name) => declaredIn(graph, name)) },
    );
  }

  /** A tensor in the type that the model gives it. */
  declared(name: string): Value {
    return cast(this.valueOf(name), storedType(name, this.slot(name).tensor));
  }
}
