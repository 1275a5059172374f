import { type DataType, dataTypeOf } from "../data-type.js";
import type { Attribute, DeclaredType, Graph, GraphNode } from "../graph.js";
import type { Tensor } from "../tensor.js";
import type { Frame } from "./frame.js";

/** As much of a node's context as reading its attributes takes. */
interface NodeContext {
  readonly source: GraphNode;
  readonly frame: Pick<Frame, "callerAttributes">;
  fail(reason: string): never;
}

const isWhole = (value: unknown): value is number => Number.isInteger(value);
const isNumber = (value: unknown): value is number => typeof value === "number";
const isString = (value: unknown): value is string => typeof value === "string";

const listOf =
  <Item>(isItem: (value: unknown) => value is Item) =>
  (value: unknown): value is readonly Item[] =>
    Array.isArray(value) && value.every(isItem);

const holding =
  <Wrapper extends object>(key: keyof Wrapper) =>
  (value: unknown): value is Wrapper =>
    typeof value === "object" && value !== null && key in value;

/** Typed access to a node's attributes. One asked for with no fallback is required. */
export class AttributeReader {
  readonly #node: NodeContext;

  /** @hidden */
  constructor(node: NodeContext) {
    this.#node = node;
  }

  /** An attribute of any kind, with a reference to a function's attribute resolved. */
  get(name: string): Attribute | undefined {
    const value = this.#node.source.attributes?.[name];
    const isReference = typeof value === "object" && "reference" in value;
    return isReference ? this.#node.frame.callerAttributes?.get(value.reference) : value;
  }

  /** Whether the attribute is given. */
  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  #read<Value>(
    name: string,
    kind: string,
    isKind: (value: unknown) => value is Value,
    fallback?: Value,
  ): Value {
    const value: unknown = this.get(name) ?? fallback;
    if (isKind(value)) return value;
    const problem = value === undefined ? "is missing" : `must be ${kind}`;
    return this.#node.fail(`attribute ${name} ${problem}`);
  }

  /** A whole number. */
  integer(name: string, fallback?: number): number {
    return this.#read(name, "an integer", isWhole, fallback);
  }

  /** A whole number of at least 1. */
  positive(name: string, fallback?: number): number {
    const value = this.integer(name, fallback);
    return value > 0 ? value : this.#node.fail(`attribute ${name} must be positive, not ${value}`);
  }

  /** An integer used as a switch. */
  flag(name: string, fallback = false): boolean {
    return this.integer(name, Number(fallback)) !== 0;
  }

  /** Any number. */
  number(name: string, fallback?: number): number {
    return this.#read(name, "a number", isNumber, fallback);
  }

  /** A list of whole numbers. */
  integers(name: string, fallback?: readonly number[]): readonly number[] {
    return this.#read(name, "a list of integers", listOf(isWhole), fallback);
  }

  /** A list of numbers. */
  numbers(name: string): readonly number[] {
    return this.#read(name, "a list of numbers", listOf(isNumber));
  }

  /** A string. */
  string(name: string, fallback?: string): string {
    return this.#read(name, "a string", isString, fallback);
  }

  /** A list of strings. */
  strings(name: string): readonly string[] {
    return this.#read(name, "a list of strings", listOf(isString));
  }

  /** An element type, given by ONNX's number for it. Absent or 0, it is the fallback. */
  dataType(name: string, fallback?: DataType): DataType | undefined {
    const code = this.get(name) ?? 0;
    if (code === 0) return fallback;
    return dataTypeOf(isString(code) ? code : this.integer(name));
  }

  /** A constant. */
  tensor(name: string): Tensor {
    return this.#read(name, "a tensor", holding<{ tensor: Tensor }>("tensor")).tensor;
  }

  /** A subgraph. */
  graph(name: string): Graph {
    return this.#read(name, "a graph", holding<{ graph: Graph }>("graph")).graph;
  }

  /** A type with its shape. */
  declaredType(name: string): DeclaredType {
    return this.#read(name, "a type", holding<{ type: DeclaredType }>("type")).type;
  }
}
