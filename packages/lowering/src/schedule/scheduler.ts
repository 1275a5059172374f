import type { TensorType } from "@kernelpick/problem-key";
import {
  denseStrides,
  type Extent,
  entry,
  indices,
  inverseOrder,
  isSame,
  product,
  reordered,
} from "../extents.js";
import type { Numbering } from "../graph/numbering.js";
import type { Value, Written } from "../graph/value.js";
import { transpose } from "../graph/views.js";
import type { Operand, Step, StepFields, Storage } from "../plan.js";
import { zip } from "./combine.js";
import { layoutOrder, varyingAxes } from "./layout.js";
import { denseView, fromView, type Lazy, mergeAxes, storageOf, toView, type View } from "./lazy.js";
import { type Draft, elementwiseSteps, whole } from "./steps.js";

/** Gives a value as a lazy tensor, adding whatever steps that takes. */
export type Evaluate = (value: Value, scheduler: Scheduler) => Lazy;

/** Turns values into steps. Nothing is copied or computed until a kernel needs it in memory. */
export class Scheduler {
  readonly steps: Step[] = [];
  /** Memory that was set aside for values beforehand. */
  readonly places = new Map<Value, View>();
  /** The second results of kernels. */
  readonly seconds = new Map<Value, Lazy>();
  readonly #lazies = new Map<Value, Lazy>();
  readonly #materialised = new Map<Lazy, Lazy>();
  readonly #denseCopies = new Map<Lazy, Storage>();
  readonly #evaluate: Evaluate;
  readonly #constants: Numbering;
  #label = "";

  constructor(evaluate: Evaluate, constants: Numbering) {
    this.#evaluate = evaluate;
    this.#constants = constants;
  }

  lazy(value: Value): Lazy {
    const known = this.#lazies.get(value);
    if (known) return this.#materialised.get(known) ?? known;
    this.#label = value.label ?? this.#label;
    const lazy = this.#evaluate(value, this);
    this.#lazies.set(value, lazy);
    return lazy;
  }

  add(...drafts: Draft[]): void {
    for (const draft of drafts) {
      if (draft.elements !== 0) this.steps.push({ ...draft, label: this.#label });
    }
  }

  /** Memory for a value. `form` tells the layouts of one constant apart. */
  allocate(
    value: Value,
    form: string,
    type: TensorType = value.type,
    shape = value.shape,
  ): Storage {
    const key = value.isConstant ? `${this.#constants.numberOf(value)} ${form}` : undefined;
    return { type, length: product(shape), key };
  }

  /** Memory for a value, whose axes lie in the given order. */
  allocateInOrder(value: Value, order: readonly number[]): View {
    const strides = reordered(denseStrides(reordered(value.shape, order)), inverseOrder(order));
    return { storage: this.allocate(value, `axes ${order}`), offset: 0, strides };
  }

  /** Computes a value into a view of its shape. */
  write(value: Value, view: View): void {
    const target = fromView(view, value.shape);
    const lazy = this.lazy(value);
    const isApart = lazy.leaves.every(({ storage }) => storage !== view.storage);
    const into = (source: Lazy): Lazy | undefined =>
      zip([source, target], ([formula = ""]) => formula);
    // A dense tensor lines up with any other.
    const joined = (isApart && into(lazy)) || (into(this.#copy(value)) as Lazy);
    this.add(...elementwiseSteps(joined));
  }

  /** Runs a lazy tensor into new memory, given a stride for each of its axes. */
  #run(lazy: Lazy, storage: Storage, strides: readonly Extent[], walked = lazy.axes): Lazy {
    const leaf = { storage, offset: 0 };
    const axes = walked.map((axis) => ({
      extent: axis.extent,
      strides: [...axis.strides, entry(strides, lazy.axes.indexOf(axis))],
    }));
    this.add(...elementwiseSteps({ formula: lazy.formula, leaves: [...lazy.leaves, leaf], axes }));
    return fromView(
      { ...leaf, strides },
      lazy.axes.map((axis) => axis.extent),
    );
  }

  #copy(value: Value): Lazy {
    const lazy = this.lazy(value);
    let storage = this.#denseCopies.get(lazy);
    if (!storage) {
      storage = this.allocate(value, "dense");
      this.#run(lazy, storage, denseStrides(lazy.axes.map((axis) => axis.extent)));
      this.#denseCopies.set(lazy, storage);
    }
    return fromView(denseView(storage, value.shape), value.shape);
  }

  /** A value in memory, in row-major order from the start of a storage. */
  dense(value: Value): Storage {
    const lazy = this.lazy(value);
    const [axis, outer] = mergeAxes(lazy.axes);
    const isDense = !outer && (axis?.strides[0] ?? 1) === 1 && lazy.leaves[0]?.offset === 0;
    return (isDense && storageOf(lazy)) || (storageOf(this.#copy(value)) as Storage);
  }

  denseLazy(value: Value): Lazy {
    return fromView(denseView(this.dense(value), value.shape), value.shape);
  }

  /** As `dense`, in a storage that holds nothing else. */
  exact(value: Value): Storage {
    const storage = this.dense(value);
    const isExact = isSame(storage.length, product(value.shape));
    return isExact ? storage : (storageOf(this.#copy(value)) as Storage);
  }

  /** Computes a formula, laid out as its operands are. What it broadcasts is stored once. */
  materialise(value: Value): Lazy {
    const lazy = this.lazy(value);
    if (storageOf(lazy)) return lazy;
    const walked = varyingAxes(lazy);
    const shape = walked.map((axis) => axis.extent);
    const strides = denseStrides(shape);
    const spread = lazy.axes.map((axis) => strides[walked.indexOf(axis)] ?? 0);
    const form = `${lazy.axes.map((axis) => axis.extent)} by ${spread}`;
    const computed = this.#run(lazy, this.allocate(value, form, value.type, shape), spread, walked);
    this.#materialised.set(lazy, computed);
    return computed;
  }

  /** A value in memory, with any strides. */
  strided(value: Value): View {
    return (
      toView(this.materialise(value), value.shape) ?? denseView(this.dense(value), value.shape)
    );
  }

  /** A value where it lies, if a kernel accepts those strides, and otherwise dense. */
  view(value: Value, accepts: (strides: readonly Extent[]) => boolean): View {
    const view = toView(this.lazy(value), value.shape);
    return view && accepts(view.strides) ? view : denseView(this.dense(value), value.shape);
  }

  /** The order in which a value's axes lie in memory, or would if it were materialised. */
  orderOf(value: Value): number[] {
    return layoutOrder(this.lazy(value), value.shape) ?? indices(value.shape.length);
  }

  /** As `dense`, with the axes in another order. */
  denseInOrder(value: Value, order: readonly number[]): Storage {
    return this.dense(transpose(value, order));
  }

  /** Those of the inputs that are present, each dense. */
  denseOperands(inputs: Readonly<Record<string, Value | undefined>>): Record<string, Operand> {
    return Object.fromEntries(
      Object.entries(inputs).flatMap(([name, input]) =>
        input ? [[name, whole(this.dense(input))]] : [],
      ),
    );
  }

  /** Calls a kernel on dense operands, and gives its first result. */
  call(
    value: Value,
    op: string,
    fields: StepFields,
    inputs: Readonly<Record<string, Value | undefined>>,
    results: readonly Written[],
  ): Lazy {
    const read = this.denseOperands(inputs);
    const written = results.map(
      ({ name, type, shape }) => [name, whole(this.allocate(value, name, type, shape))] as const,
    );
    const operands = { ...read, ...Object.fromEntries(written) };
    const writes = results.map(({ name }) => name);
    this.add({ op, fields, operands, writes, elements: product(value.shape) });
    const [first, second] = results.map(({ shape }, index) =>
      fromView(denseView(entry(written, index)[1].storage, shape), shape),
    );
    if (second) this.seconds.set(value, second);
    return first as Lazy;
  }
}
