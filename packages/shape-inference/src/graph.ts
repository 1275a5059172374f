import type { DataType } from "./data-type.js";
import type { Tensor } from "./tensor.js";

/** A graph, with what it takes to interpret its nodes. */
export interface Model {
  /** The main graph. */
  readonly graph: Graph;
  /** The version of each operator set, by domain; `""` is ONNX's own. The default is the newest. */
  readonly opsets?: Readonly<Record<string, number>>;
  /** Operators that the model defines in terms of others. */
  readonly functions?: readonly LocalFunction[];
}

/** Nodes joined by the names of the tensors that they make and use. */
export interface Graph {
  /** What the caller supplies. An input that is also a constant is taken as that constant. */
  readonly inputs: readonly Declaration[];
  /** In any order. */
  readonly nodes: readonly GraphNode[];
  /** The names of the results. */
  readonly outputs: readonly string[];
  /** Weights and other constants, by name. Only small ones need values. */
  readonly constants?: ReadonlyMap<string, Tensor>;
  /** What the model says of other tensors. It is believed only where an operator has no rule. */
  readonly declared?: readonly Declaration[];
}

/** A type and shape as a model states them. */
export interface DeclaredType {
  /** The type of the elements. */
  readonly dtype?: DataType;
  /** For each axis a number, a symbol's name, or null for an extent left open. */
  readonly shape?: readonly (number | string | null)[];
  /** Whether the value is a sequence of such tensors. */
  readonly sequence?: boolean;
  /** A memory layout such as `NHWC`. */
  readonly layout?: string;
}

/** A tensor's name with its stated type. */
export interface Declaration extends DeclaredType {
  /** The tensor's name. */
  readonly name: string;
}

/** One use of an operator. */
export interface GraphNode {
  /** Such as `MatMul`; outside ONNX's own domain, such as `com.microsoft.MatMulNBits`. */
  readonly operator: string;
  /** For messages. The default is the name of its first output. */
  readonly name?: string;
  /** An empty name leaves out an optional input. */
  readonly inputs: readonly string[];
  /** An empty name leaves out an optional output. */
  readonly outputs: readonly string[];
  /** By name. */
  readonly attributes?: Attributes;
  /** Chooses among local functions of the same name. */
  readonly overload?: string;
}

/** A node's attributes, by name. */
export type Attributes = Readonly<Record<string, Attribute | undefined>>;

/** An attribute's value. In a function, a `reference` stands for one of the caller's attributes. */
export type Attribute =
  | number
  | string
  | readonly number[]
  | readonly string[]
  | { readonly tensor: Tensor }
  | { readonly graph: Graph }
  | { readonly type: DeclaredType }
  | { readonly reference: string };

/** An operator defined by a graph. */
export interface LocalFunction {
  /** As nodes name it. */
  readonly operator: string;
  /** Tells functions of the same name apart. */
  readonly overload?: string;
  /** Its inputs need only names. */
  readonly body: Graph;
  /** Values for the attributes that a caller leaves out. */
  readonly defaults?: Attributes;
  /** Versions that differ from the model's. */
  readonly opsets?: Readonly<Record<string, number>>;
}
