import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { AttributeReader, NodeContext, Tensor } from "@kernelpick/shape-inference";
import { UnsupportedError } from "../errors.js";
import { type Extent, entry, isNumeric, type Shape } from "../extents.js";
import type { Value } from "../graph/value.js";

/** Ends the lowering of a node that needs inputs' values, which only a run can tell. */
export class ValuesNeeded extends Error {
  constructor(readonly indices: readonly number[]) {
    super(`the values of inputs ${indices.join(", ")} are needed`);
  }
}

/** Work for the host, on dense tensors of these values. */
export interface HostWork {
  readonly onHost: readonly (Value | undefined)[];
}

/** How to lower an operator. */
export interface Lowering {
  /** Those that it honours. A node with any other is refused. */
  readonly attributes: readonly string[];
  /** Each output that is wanted. */
  lower(node: Node): Value | readonly (Value | undefined)[] | HostWork;
}

export type Lowerings = Readonly<Record<string, Lowering>>;

/** Attributes are separated by white space. */
export const operator = (attributes: string, lower: Lowering["lower"]): Lowering => ({
  attributes: attributes.split(/\s+/),
  lower,
});

export const inMicrosoftDomain = (lowerings: Lowerings): Lowerings =>
  Object.fromEntries(
    Object.entries(lowerings).map(([name, each]) => [`com.microsoft.${name}`, each]),
  );

/** Where a node stands in its model, and the types in which the device computes. */
export interface Sources {
  input(index: number): Value;
  typeOf(tensor: Tensor): TensorType;
  readonly isModelOutput: boolean;
}

/** A node whose outputs have been inferred, as its lowering sees it. */
export class Node {
  readonly #outputs: readonly Tensor[];
  readonly #sources: Sources;

  constructor(
    /** What inference sees, which shares its readers of operands. */
    readonly context: NodeContext,
    outputs: readonly Tensor[],
    sources: Sources,
  ) {
    this.#outputs = outputs;
    this.#sources = sources;
  }

  get attributes(): AttributeReader {
    return this.context.attributes;
  }

  get opset(): number {
    return this.context.opset;
  }

  /** Whether its first result leaves the model, and so has to be dense in the order of its axes. */
  get isModelOutput(): boolean {
    return this.#sources.isModelOutput;
  }

  input(index: number): Value {
    this.context.input(index);
    return this.#sources.input(index);
  }

  optional(index: number): Value | undefined {
    return this.context.has(index) ? this.input(index) : undefined;
  }

  get inputs(): Value[] {
    return this.context.inputs.map((_, index) => this.input(index));
  }

  /** The elements of a small input. If they are not known yet, lowering waits for them. */
  numbers(index: number): readonly number[] {
    const { shape, values } = this.context.input(index);
    if (shape?.includes(0)) return [];
    if (isNumeric(values)) return values;
    throw new ValuesNeeded([index]);
  }

  /** The one element of an input, which is optional if there is a fallback. */
  number(index: number, fallback?: number): number {
    if (fallback !== undefined && !this.context.has(index)) return fallback;
    return this.numbers(index)[0] ?? fallback ?? this.context.fail(`input ${index} is empty`);
  }

  wants(output: number): boolean {
    return Boolean(this.context.source.outputs[output]);
  }

  shape(output = 0): Shape {
    return entry(this.#outputs, output).shape ?? this.refuse("a result of unknown rank");
  }

  extent(axis: number): Extent {
    return entry(this.shape(), axis);
  }

  type(output = 0): TensorType {
    return this.#sources.typeOf(entry(this.#outputs, output));
  }

  /** The type of a result that is computed, which no kernel can pack into 4 bits. */
  writtenType(): TensorType {
    return tensorTypeBits[this.type()] < 8 ? this.refuse("4-bit results") : this.type();
  }

  /** The attribute `axis`, counted from the front of the first input. */
  axis(fallback?: number): number {
    return this.context.axis(
      this.attributes.integer("axis", fallback),
      this.context.shape(0).length,
    );
  }

  /** A text attribute, translated by a table of the values that are honoured. */
  choice<Meaning>(
    name: string,
    meanings: Readonly<Record<string, Meaning>>,
    fallback: string,
  ): Meaning {
    const given = this.attributes.string(name, fallback);
    return Object.hasOwn(meanings, given)
      ? (meanings[given] as Meaning)
      : this.refuse(`${name}="${given}"`);
  }

  /** Refuses attributes that are given any but their default values. */
  requireDefaults(defaults: Readonly<Record<string, number | string>>): void {
    for (const [name, value] of Object.entries(defaults)) {
      const given = this.attributes.get(name) ?? value;
      if (given !== value) this.refuse(`${name}=${given}`);
    }
  }

  /** Refuses the inputs from a position on. */
  requireInputsBelow(count: number): void {
    const extra = this.context.inputs.findIndex((input, index) => input && index >= count);
    if (extra >= 0) this.refuse(`input ${extra}`);
  }

  refuse(what: string): never {
    const { name, source } = this.context;
    throw new UnsupportedError(
      `node "${name}": ${source.operator} is not supported with ${what}`,
      source.operator,
    );
  }
}
