import type { DataType } from "../data-type.js";
import { giveUp, ShapeError } from "../errors.js";
import { multiply } from "../extent/arithmetic.js";
import { broadcastExtents } from "../extent/broadcast.js";
import { isDifferent } from "../extent/comparison.js";
import { type Extent, isSame } from "../extent/expression.js";
import type { GraphNode } from "../graph.js";
import { limits } from "../limits.js";
import { formatShape, isNumeric, type Shape, type Tensor, type Values } from "../tensor.js";
import { elementCount } from "../values.js";
import { AttributeReader } from "./attribute-reader.js";
import type { Frame } from "./frame.js";

/**
 * A node as its rule sees it. A method that needs something unknown, such as the shape of an input
 * of unknown rank, ends the rule's current step and leaves that step's result unknown.
 */
export class NodeContext {
  /** @hidden */
  readonly source: GraphNode;
  /** @hidden */
  readonly frame: Frame;
  readonly #inputs: (Tensor | undefined)[];

  /** @hidden */
  constructor(source: GraphNode, inputs: (Tensor | undefined)[], frame: Frame) {
    this.source = source;
    this.frame = frame;
    this.#inputs = inputs;
  }

  /** The node's attributes. */
  get attributes(): AttributeReader {
    return new AttributeReader(this);
  }

  /** The node's name, or else its first output's. */
  get name(): string {
    return this.source.name || (this.source.outputs[0] ?? "");
  }

  /** The inputs, undefined where an optional one is left out. */
  get inputs(): readonly (Tensor | undefined)[] {
    return this.#inputs;
  }

  /** How many outputs the node lists. */
  get outputCount(): number {
    return this.source.outputs.length;
  }

  /** The version of ONNX's own operator set. */
  get opset(): number {
    return this.frame.opset;
  }

  /** Reports a contradiction, naming the node, its operator and its inputs' shapes. */
  fail(reason: string): never {
    const shapes = this.#inputs.flatMap((input) => (input ? [formatShape(input.shape)] : []));
    const inputs = shapes.length > 0 ? `; its inputs are ${shapes.join(", ")}` : "";
    throw new ShapeError(`node "${this.name}" (${this.source.operator}): ${reason}${inputs}`);
  }

  /** A new symbol, for an extent that depends on data. */
  fresh(): Extent {
    return this.frame.session.freshSymbol(this.name);
  }

  /** Whether an optional input is given. */
  has(index: number): boolean {
    return this.#inputs[index] !== undefined;
  }

  /** A required input. */
  input(index: number): Tensor {
    return this.#inputs[index] ?? this.fail(`input ${index} is missing`);
  }

  /** An input's type, if it is given and known. */
  type(index: number): DataType | undefined {
    return this.#inputs[index]?.dtype;
  }

  /** An input's shape. With `rank` it is checked, or made of fresh symbols if it was unknown. */
  shape(index: number, rank?: number): Shape {
    const input = this.input(index);
    if (rank === undefined) return input.shape ?? giveUp();
    const shape = input.shape ?? this.freshShape(rank);
    if (!input.shape) this.#inputs[index] = { ...input, shape };
    if (shape.length !== rank) this.fail(`input ${index} must have rank ${rank}`);
    return shape;
  }

  /** One extent of an input. A negative axis counts from the end. */
  extent(index: number, axis: number): Extent {
    const shape = this.shape(index);
    return shape[this.axis(axis, shape.length)] as Extent;
  }

  /** A shape of which only the rank is known. */
  freshShape(rank: number): Shape {
    if (rank > limits.rank) this.fail(`rank ${rank} is over the limit of ${limits.rank}`);
    return Array.from({ length: rank }, () => this.fresh());
  }

  /** A small input's elements, some or all of which may be unknown. */
  values(index: number): Values {
    const { shape, values } = this.input(index);
    if (values) return values;
    if (!isNumeric(shape) || elementCount(shape) > limits.integerValues) giveUp();
    return new Array<undefined>(elementCount(shape)).fill(undefined);
  }

  /** An input's elements, if all are known numbers. */
  numbers(index: number): readonly number[] | undefined {
    const { shape, values } = this.input(index);
    if (shape?.includes(0)) return [];
    return isNumeric(values) ? values : undefined;
  }

  /** The value of an input that must have exactly one element, if it is known. */
  scalar(index: number): Extent | undefined {
    const { shape, values } = this.input(index);
    if (shape?.some((extent) => isDifferent(extent, 1))) {
      this.fail(`input ${index} must have exactly one element`);
    }
    return values?.[0];
  }

  /** Checks an axis, and counts a negative one from the end. */
  axis(axis: number, rank: number): number {
    if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
      this.fail(`axis ${axis} is out of range for rank ${rank}`);
    }
    return axis < 0 ? axis + rank : axis;
  }

  /** Checks a list of distinct axes. */
  axes(axes: readonly number[], rank: number): number[] {
    const resolved = axes.map((axis) => this.axis(axis, rank));
    if (new Set(resolved).size < axes.length) this.fail(`axes [${axes.join(", ")}] repeat`);
    return resolved;
  }

  /** Requires two extents to be equal, and gives the more informative one. */
  same(a: Extent, b: Extent, what: string): Extent {
    if (isSame(a, b)) return a;
    if (isDifferent(a, b)) this.fail(`${what} differ: ${a} and ${b}`);
    const { session } = this.frame;
    session.equalities?.push([a, b]);
    return session.obscurity(b) < session.obscurity(a) ? b : a;
  }

  /** The shape that two shapes broadcast to, aligned at their last axes. */
  broadcast(a: Shape, b: Shape): Shape {
    if (a === b || b.length === 0) return a;
    const [long, short] = a.length >= b.length ? [a, b] : [b, a];
    return long.map((extent, axis) => {
      const other = short[axis - long.length + short.length];
      if (other === undefined || isSame(extent, other)) return extent;
      const isTied = this.frame.session.equalities !== undefined;
      if (extent === 1 || other === 1) {
        return isTied ? multiply(extent, other) : broadcastExtents(extent, other);
      }
      if (isDifferent(extent, 1) && isDifferent(other, 1) && isDifferent(extent, other)) {
        this.fail(`extents ${extent} and ${other} do not broadcast`);
      }
      return isTied && !isDifferent(extent, other)
        ? this.same(extent, other, "extents")
        : broadcastExtents(extent, other);
    });
  }
}
