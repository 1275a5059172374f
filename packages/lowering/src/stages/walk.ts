/* Lowers all the nodes that can be lowered before anything has to be read or run on the host. */
import { ModelError, type NodeContext, ShapeError, type Tensor } from "@kernelpick/shape-inference";
import { limits, NodeInference, namesRead } from "@kernelpick/shape-inference/stepwise";
import { type Extent, entry, isNumeric } from "../extents.js";
import { cast } from "../graph/formulas.js";
import { labelled, type Value } from "../graph/value.js";
import { hostLowerings } from "../lower/host.js";
import { lowerings } from "../lower/index.js";
import { type Lowering, Node, ValuesNeeded } from "../lower/node.js";
import { type Context, knownValues, storedType } from "./context.js";
import { type HostNode, hostSlots, loopNode, type Scope } from "./host-nodes.js";
import { inlined } from "./inline.js";
import type { Slot, State, Task } from "./state.js";

/** Ends a walk that only numbers can continue, as when a symbol may or may not be 1. */
export class SizesNeeded extends Error {}

const lacksValues = (input: Tensor | undefined): boolean =>
  input !== undefined && !knownValues({ shape: input.shape, values: input.values });

const hasSymbols = (input: Tensor | undefined): boolean =>
  input !== undefined && !(isNumeric(input.shape) && isNumeric(input.values ?? []));

/** Views know no node, so their complaints are given one here. */
function located<Result>(node: NodeContext, lower: () => Result): Result {
  try {
    return lower();
  } catch (error) {
    const isPlaceless = error instanceof ShapeError && !error.message.startsWith("node ");
    throw isPlaceless ? node.fail(error.message) : error;
  }
}

export class Walk implements Scope {
  readonly hostNodes: HostNode[] = [];
  /** The tasks for a later stage. */
  readonly left: Task[] = [];
  /** The tensors whose values some of those wait for. */
  readonly needs = new Set<string>();
  /** The tensors that only the host or a later stage makes. */
  readonly later = new Set<string>();
  readonly #inference: NodeInference;
  readonly #context: Context;
  readonly #known: State["known"];
  readonly #outputs: ReadonlySet<string>;
  readonly #slots = new Map<string, Slot>();
  readonly #sources = new Map<string, Value>();

  constructor(context: Context, { slots, tasks, known, outputs }: State) {
    this.#outputs = new Set(outputs);
    this.#context = context;
    this.#known = known;
    this.#inference = new NodeInference(context.model);
    for (const [name, slot] of slots) this.#define(name, slot);
    const queue = tasks.toReversed();
    let opened = 0;
    for (let task = queue.pop(); task; task = queue.pop()) {
      const inner = this.#visit(task);
      opened += inner.length;
      if (opened > limits.nestedVisits) {
        throw new ModelError(
          `the model's subgraphs and functions expand to over ${limits.nestedVisits} nodes, the limit`,
        );
      }
      for (const each of inner.reverse()) queue.push(each);
    }
  }

  /** Pairs of extents that have been taken as equal. */
  get equalities(): readonly (readonly [Extent, Extent])[] {
    return this.#inference.equalities;
  }

  slot(name: string): Slot {
    const slot = this.#slots.get(name);
    if (slot) return slot;
    throw new ModelError(`tensor "${name}" is used, but no input, constant or node provides it`);
  }

  /** A tensor in the type that the device computes in. */
  computed(name: string): Value {
    const slot = this.slot(name);
    const value = slot.value ?? this.#sources.get(name) ?? this.#context.sourceValue(name, slot);
    this.#sources.set(name, value);
    return value;
  }

  declared(name: string): Value {
    return cast(this.computed(name), storedType(name, this.slot(name).tensor));
  }

  #define(name: string, slot: Slot): void {
    const { held, tensor } = slot;
    if (held && !tensor.shape) throw new SizesNeeded();
    const known = this.#known.get(name);
    this.#slots.set(name, known ? { held, tensor: { dtype: tensor.dtype, ...known } } : slot);
  }

  #postpone(task: Task): void {
    this.left.push(task);
    for (const name of task.source.outputs) if (name) this.later.add(name);
  }

  #toHost(host: HostNode): void {
    this.hostNodes.push(host);
    for (const name of host.node.source.outputs) if (name) this.later.add(name);
  }

  /** Gives the tasks that take the place of this one. */
  #visit(task: Task): Task[] {
    const { source, opset } = task;
    if (namesRead(source).some((name) => this.later.has(name))) {
      this.#postpone(task);
      return [];
    }
    const inputs = source.inputs.map((name) => (name ? this.slot(name).tensor : undefined));
    const node = this.#inference.context(source, inputs, opset);
    try {
      const lowering = lowerings.get(source.operator);
      if (lowering) this.#lower(node, lowering);
      else if (source.operator === "Loop") this.#toHost(loopNode(node, this));
      else return this.#open(node, task);
    } catch (error) {
      if (!(error instanceof ValuesNeeded)) throw error;
      for (const index of error.indices) this.needs.add(entry(source.inputs, index));
      this.#postpone(task);
    }
    return [];
  }

  /** A function's body, or the branch that an If takes. */
  #open(node: NodeContext, task: Task): Task[] {
    const local = this.#inference.localFunction(node.source);
    if (local) return inlined(task, local.body, local);
    if (node.source.operator !== "If")
      node.fail(`the model defines no overload "${node.source.overload}"`);
    const condition = node.scalar(0);
    if (typeof condition !== "number") throw new ValuesNeeded([0]);
    return inlined(task, node.attributes.graph(condition ? "then_branch" : "else_branch"));
  }

  #lower(context: NodeContext, lowering: Lowering): void {
    const { operator, inputs: names, outputs: results } = context.source;
    const isForHost = Object.hasOwn(hostLowerings, operator);
    const lacking = this.#inference
      .needsValues(operator)
      .filter((index) => lacksValues(context.inputs[index]));
    if (lacking.length > 0 && !isForHost) throw new ValuesNeeded(lacking);
    const { outputs, isExact } = this.#inference.infer(context);
    const isWeight = operator === "Constant" && context.attributes.has("value");
    if (isWeight || outputs.every((output) => output.shape && knownValues(output))) {
      for (const [index, name] of results.entries())
        this.#define(name, { tensor: entry(outputs, index) });
      return;
    }
    const node = new Node(context, outputs, {
      input: (index) => this.computed(entry(names, index)),
      isModelOutput: this.#outputs.has(entry(results, 0)),
      typeOf: (tensor) => this.#context.computedType(storedType(context.name, tensor)),
    });
    if (!isExact && !isForHost) {
      if (context.inputs.some(hasSymbols)) throw new SizesNeeded();
      node.refuse("a result whose shape runtimes disagree on");
    }
    const lowered = located(context, () => lowering.lower(node));
    if ("onHost" in lowered)
      this.#toHost({
        node: context,
        inputs: lowered.onHost,
        slots: hostSlots(node, outputs, isExact),
      });
    else this.#keep(node, "kind" in lowered ? [lowered] : lowered, outputs);
  }

  #keep(node: Node, values: readonly (Value | undefined)[], outputs: readonly Tensor[]): void {
    const { context } = node;
    for (const [index, name] of context.source.outputs.entries()) {
      if (!name) continue;
      const value = labelled(values[index] ?? node.refuse(`output ${index}`), context.name);
      const { shape } = value;
      const inferred = node.shape(index);
      const fits =
        shape.length === inferred.length &&
        !(isNumeric([...shape, ...inferred]) && `${shape}` !== `${inferred}`);
      if (!fits) context.fail("its inputs do not broadcast to its result");
      for (const [axis, extent] of inferred.entries())
        this.#inference.equalities.push([extent, entry(shape, axis)]);
      const { dtype, values: followed } = entry(outputs, index);
      this.#define(name, { tensor: { dtype, shape, values: followed }, value });
    }
  }
}
