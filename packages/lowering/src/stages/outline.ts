/* Divides what a walk found into work for the device, work for the host, and the rest of the model. */
import { attempt, namesRead } from "@kernelpick/shape-inference/stepwise";
import { type Extent, entry } from "../extents.js";
import { fuse } from "../fuse/index.js";
import { inOrder } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";
import type { Plan } from "../plan.js";
import { schedule } from "../schedule/index.js";
import { type Context, knownValues } from "./context.js";
import { Guards } from "./guards.js";
import type { Slot, State } from "./state.js";
import { type HostNode, SizesNeeded, Walk } from "./walk.js";

export interface Outline {
  readonly plan: Plan;
  readonly guards: Guards;
  readonly host: readonly (Omit<HostNode, "inputs"> & { readonly inputs: readonly string[] })[];
  /** The tensors to read before the rest can be lowered. */
  readonly needs: readonly string[];
  /** Likewise those whose values follow from the sizes. */
  readonly derived: ReadonlyMap<string, { shape: readonly Extent[]; values: readonly Extent[] }>;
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
  const needs = [...walk.needs].filter((name) => walk.slot(name).held);
  const derived = new Map(
    [...walk.needs].flatMap((name) => {
      const { tensor } = walk.slot(name);
      const values = knownValues(tensor);
      return values && tensor.shape ? [[name, { shape: tensor.shape, values }] as const] : [];
    }),
  );
  if (needs.length + derived.size === 0) return undefined;
  return { plan: emptyPlan, guards, host: [], needs, derived, rest: state };
}

function outlineOf(context: Context, state: State): Outline {
  const walk = new Walk(context, state);
  const guards = new Guards();
  for (const [a, b] of walk.equalities) guards.requireEqual(a, b);
  const decision = deciding(walk, state, guards);
  if (decision) return decision;

  const goesOn = walk.left.length + walk.hostNodes.length > 0;
  const results = new Map<string, Value>();
  const slots = new Map<string, Slot>(walk.promised);
  const hand = (name: string, value: Value): void => {
    if (heldName(value) !== name) results.set(name, value);
  };
  const wanted = [
    ...state.outputs,
    ...walk.needs,
    ...walk.left.flatMap(({ source }) => namesRead(source)),
  ];
  for (const name of new Set(wanted)) {
    if (!name || walk.isLater(name)) continue;
    const slot = walk.slot(name);
    const isOutput = state.outputs.includes(name);
    const isConstant = !slot.held && (slot.value?.isConstant ?? true) && !walk.needs.has(name);
    if (isConstant ? goesOn : slot.held && !isOutput) slots.set(name, slot);
    else {
      const value = isOutput ? walk.declared(name) : walk.valueOf(name);
      hand(name, value);
      slots.set(name, { tensor: slot.tensor, held: { type: value.type } });
    }
  }
  const host = walk.hostNodes.map((node, place) => ({
    ...node,
    inputs: node.inputs.map((value, index) => {
      const name = value
        ? (heldName(value) ?? `${node.label} (input ${index} of host step ${place})`)
        : "";
      if (value) hand(name, value);
      return name;
    }),
  }));

  for (const value of inOrder([...results.values()])) guards.require(value);
  const fused = fuse([...results.values()], context.hasKernel, context.maxOperandBytes);
  const plan = schedule(
    new Map([...results.keys()].map((name, index) => [name, entry(fused, index)])),
    context.constants,
  );
  const rest = goesOn ? { ...state, tasks: walk.left, slots } : undefined;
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
