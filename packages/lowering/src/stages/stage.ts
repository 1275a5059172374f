import type { TensorType } from "@kernelpick/problem-key";
import { type Extent, evaluateExtent, type Shape, ShapeError } from "@kernelpick/shape-inference";
import { soleAtom } from "@kernelpick/shape-inference/stepwise";
import type { Plan, Sizes } from "../plan.js";
import { sizeOf } from "../sizes.js";
import { dataTypeOf } from "../tensor-type.js";
import type { Context } from "./context.js";
import type { HostCall } from "./host-nodes.js";
import { emptyPlan, type Outline, outline } from "./outline.js";
import { evaluated, generalised, type ReadTensor } from "./read-values.js";
import type { Slot, State } from "./state.js";

/** A node that runs on the host, on dense tensors whose floats are f32. */
export interface HostStep extends HostCall {
  /** A loop's body, with the names of its inputs and outputs. */
  readonly body?: {
    readonly inputs: readonly string[];
    readonly outputs: readonly string[];
    readonly first: Stage;
    /** Each output as the body declares it, with 0 for an extent that it leaves open. */
    readonly declared: readonly ReturnType<Describe>[];
  };
}

/** The type and extents of a tensor that the runner holds. */
export type Describe = (name: string) => {
  readonly type: TensorType;
  readonly dims: readonly number[];
};

/** How many variants of itself, and of what follows it, a stage remembers. */
const variantsKept = 32;

function remembered(stages: Map<string, Stage>, key: string, make: () => Stage): Stage {
  const stage = stages.get(key) ?? make();
  stages.delete(key);
  stages.set(key, stage);
  const [oldest = key] = stages.keys();
  if (stages.size > variantsKept) stages.delete(oldest);
  return stage;
}

/**
 * As much of a model as can be planned at once: a plan for the device, then steps for the host, and
 * then the values that the rest depends on. Most models are one stage.
 */
export class Stage {
  /** The work of the device. */
  readonly plan: Plan;
  /** What the host does afterwards. */
  readonly host: readonly HostStep[];
  /** The tensors whose values `next` takes. */
  readonly needs: readonly string[];
  readonly #context: Context;
  readonly #state: State;
  readonly #held: readonly (readonly [string, Slot])[];
  readonly #outline: Outline | undefined;
  readonly #specialised = new Map<string, Stage>();
  readonly #following = new Map<string, Stage>();

  /** @hidden */
  constructor(context: Context, state: State) {
    this.#context = context;
    this.#state = state;
    this.#held = [...state.slots].filter(([, slot]) => slot.held);
    this.#outline = outline(context, state);
    this.plan = this.#outline?.plan ?? emptyPlan;
    this.needs = this.#outline?.needs ?? [];
    this.host = (this.#outline?.host ?? []).map(({ body, ...step }) => ({
      ...step,
      body: body && {
        inputs: body.inputs,
        declared: body.declared,
        outputs: body.state.outputs,
        first: new Stage(context, body.state),
      },
    }));
  }

  /** Whether the model ends with this stage's plan. */
  get isLast(): boolean {
    return this.#outline !== undefined && !this.#outline.rest;
  }

  /** The stage that follows in every run, if that is known beforehand. */
  get successor(): Stage | undefined {
    const isFixed = this.needs.length === 0 && this.#outline?.derived.size === 0;
    return isFixed ? this.next(new Map(), {}) : undefined;
  }

  /** The tensors that the runner holds at its start, as far as they are known beforehand. */
  get held(): { readonly name: string; readonly type?: TensorType; readonly shape?: Shape }[] {
    return this.#held.map(([name, { tensor, held }]) => ({
      name,
      type: held?.type,
      shape: tensor.shape,
    }));
  }

  /** Whether a later stage or the caller needs a tensor. */
  keeps(name: string): boolean {
    return this.#state.outputs.includes(name) || (this.#outline?.rest?.slots.has(name) ?? false);
  }

  /**
   * Adds to `sizes` the symbols that the tensors' extents bind, and gives the stage to run: this
   * one, or, if its plan does not hold for them, one that is lowered for these very extents.
   */
  fit(describe: Describe, sizes: Record<string, number>): Stage {
    const extents = this.#held.flatMap(([name, { tensor }]): [Extent, number | undefined][] => {
      const { dims } = describe(name);
      return tensor.shape?.length === dims.length
        ? tensor.shape.map((extent, axis) => [extent, dims[axis]])
        : [[0, -1]];
    });
    for (const [extent, size = 0] of extents) {
      const name = soleAtom(extent)?.name;
      if (name !== undefined && !Object.hasOwn(sizes, name)) sizes[name] = size;
    }
    const fits = extents.every(([extent, size]) => evaluateExtent(extent, sizes) === size);
    return fits && this.#outline?.guards.hold(sizes) ? this : this.#specialise(describe, sizes);
  }

  #specialise(describe: Describe, sizes: Sizes): Stage {
    const slots = new Map(this.#state.slots);
    const known = evaluated(this.#state.known, sizes);
    const facts: unknown[] = [...known];
    for (const [name, slot] of slots) {
      const { dtype, values } = slot.tensor;
      if (slot.held) {
        const { type, dims } = describe(name);
        slots.set(name, {
          tensor: { dtype: dtype ?? dataTypeOf(type), shape: dims },
          held: { type },
        });
        facts.push(type, dims);
      } else if (values?.some((value) => typeof value === "object")) {
        const numbers = values.map((value) => value && sizeOf(value, sizes));
        slots.set(name, { ...slot, tensor: { ...slot.tensor, values: numbers } });
        facts.push(numbers);
      }
    }
    return remembered(this.#specialised, JSON.stringify(facts), () => {
      const stage = new Stage(this.#context, { ...this.#state, slots, known });
      if (stage.#outline?.guards.hold({})) return stage;
      throw new ShapeError("the model's shapes contradict one another");
    });
  }

  /**
   * The stage that follows, given the values of `needs`; undefined at the end of the model. Values
   * that look like sizes are added to `sizes`, so that one stage serves for all of them.
   */
  next(read: ReadonlyMap<string, ReadTensor>, sizes: Record<string, number>): Stage | undefined {
    if (!this.#outline?.rest) return undefined;
    const { rest, derived } = this.#outline;
    const known = evaluated(derived, sizes);
    for (const [name, tensor] of read) known.set(name, generalised(name, tensor, sizes));
    const key = [...known.values()].map(({ shape, values }) => `${shape}:${values}`).join(" ");
    return remembered(
      this.#following,
      key,
      () => new Stage(this.#context, { ...rest, known: new Map([...rest.known, ...known]) }),
    );
  }
}
