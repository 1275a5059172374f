/* Divides what a walk found into work for the device, work for the host, and the rest of the model. */
import { attempt, namesRead } from "@kernelpick/shape-inference/stepwise";
import { entry } from "../extents.js";
import { fuse } from "../fuse/index.js";
import { inOrder } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";
import type { Plan } from "../plan.js";
import { schedule } from "../schedule/index.js";
import { type Context, knownValues } from "./context.js";
import { Guards } from "./guards.js";
import type { HostCall, HostNode, LoopBody } from "./host-nodes.js";
import type { KnownValues, Slot, State } from "./state.js";
import { SizesNeeded, Walk } from "./walk.js";

export interface Outline {
  readonly plan: Plan;
  readonly guards: Guards;
  readonly host: readonly (HostCall & { readonly body?: LoopBody })[];
  /** The tensors to read before the rest can be lowered. */
  readonly needs: readonly string[];
  /** Likewise those whose values follow from the sizes. */
  readonly derived: ReadonlyMap<string, KnownValues>;
  readonly rest?: State;
}

export const emptyPlan: Plan = { inputs: [], steps: [], outputs: [], caches: [] };

/** The name under which the runner holds a value already. */
const heldName = (value: Value): string | undefined =>
  value.kind === "stored" && value.storage.source?.kind === "input"
    ? value.storage.source.name
    : undefined;

/** A stage that runs nothing, if values that are at hand from the start let more be lowered at once. */
function deciding(walk: Walk, state: State, guards: Guards): Outline | undefined {
  const needs: string[] = [];
  const derived = new Map<string, KnownValues>();
  for (const name of walk.needs) {
    const { tensor, held } = walk.slot(name);
    const values = knownValues(tensor);
    if (values && tensor.shape) derived.set(name, { shape: tensor.shape, values });
    else if (held) needs.push(name);
  }
  if (needs.length + derived.size === 0) return undefined;
  return { plan: emptyPlan, guards, host: [], needs, derived, rest: state };
}

/** What the plan has to give, and what the next stage starts with. */
class Handover {
  readonly results = new Map<string, Value>();
  readonly slots = new Map<string, Slot>();

  /** Constants stay as they are while the model goes on, so that a later stage can still fuse them. */
  constructor(walk: Walk, outputs: readonly string[], goesOn: boolean) {
    const read = walk.left.flatMap(({ source }) => namesRead(source));
    for (const name of new Set([...outputs, ...walk.needs, ...read])) {
      if (!name || walk.later.has(name)) continue;
      const slot = walk.slot(name);
      const isOutput = outputs.includes(name);
      const isConstant = !slot.held && (slot.value?.isConstant ?? true) && !walk.needs.has(name);
      if (isConstant ? goesOn : slot.held && !isOutput) {
        this.slots.set(name, slot);
        continue;
      }
      const value = isOutput ? walk.declared(name) : walk.computed(name);
      this.#give(name, value);
      this.slots.set(name, { tensor: slot.tensor, held: { type: value.type } });
    }
  }

  #give(name: string, value: Value): string {
    if (heldName(value) !== name) this.results.set(name, value);
    return name;
  }

  toHost({ node, inputs, slots, body }: HostNode): Outline["host"][number] {
    const { operator, attributes = {}, outputs } = node.source;
    for (const [index, name] of outputs.entries())
      if (name) this.slots.set(name, entry(slots, index));
    const names = inputs.map((value, index) =>
      value
        ? this.#give(heldName(value) ?? `input ${index} for ${outputs.find(Boolean)}`, value)
        : "",
    );
    return {
      label: node.name,
      operator,
      opset: node.opset,
      attributes,
      inputs: names,
      outputs,
      body,
    };
  }
}

function outlineOf(context: Context, state: State): Outline {
  const walk = new Walk(context, state);
  const guards = new Guards();
  for (const [a, b] of walk.equalities) guards.requireEqual(a, b);
  const decision = deciding(walk, state, guards);
  if (decision) return decision;

  const goesOn = walk.left.length + walk.hostNodes.length > 0;
  const handover = new Handover(walk, state.outputs, goesOn);
  const host = walk.hostNodes.map((node) => handover.toHost(node));
  const [names, values] = [[...handover.results.keys()], [...handover.results.values()]];
  for (const value of inOrder(values)) guards.require(value);
  const fused = fuse(values, context);
  const plan = schedule(
    new Map(names.map((name, index) => [name, entry(fused, index)])),
    context.constants,
  );
  context.requireNarrowIntegers(plan);
  const rest = goesOn ? { ...state, tasks: walk.left, slots: handover.slots } : undefined;
  return { plan, guards, host, needs: [...walk.needs], derived: new Map(), rest };
}

/** Undefined if the stage can be lowered only once its sizes are numbers. */
export function outline(context: Context, state: State): Outline | undefined {
  try {
    // Expressions that outgrow their limits make the arithmetic give up.
    return attempt(() => outlineOf(context, state));
  } catch (error) {
    if (error instanceof SizesNeeded) return undefined;
    throw error;
  }
}
