/*
 * The form between ONNX and steps: a graph of immutable values over a few primitives. Views
 * rearrange elements, formulas compute each from those at its position, and kernels do the rest.
 * Values have no layout and no memory; the scheduler gives them both.
 */
import type { gates, TensorType, TermFunction } from "@kernelpick/problem-key";
import { type Extent, isNumeric, type Shape } from "../extents.js";
import type { StepFields, Storage } from "../plan.js";

type Unary = { readonly x: Value };
type NoInputs = Record<string, never>;

/** An axis of a slice, which walks an axis of its source. Several may walk the same one. */
export interface SliceAxis {
  readonly from: number;
  readonly step: Extent;
}

/** How a window slides along one axis. */
export interface WindowAxis {
  readonly stride: number;
  readonly dilation: number;
  readonly before: Extent;
  readonly after: Extent;
}

/** A function that a product or a convolution applies to its result. */
export interface Activation {
  /** After a gated pair, such as `swiglu`, a product has half as many columns as its weights. */
  readonly name: TermFunction | keyof typeof gates;
  /** The bounds of `clip`. */
  readonly bounds?: readonly number[];
}

/** One result of a kernel. */
export interface Written {
  readonly name: string;
  readonly type: TensorType;
  readonly shape: Shape;
}

interface Operations {
  stored: { inputs: NoInputs; storage: Storage };
  /** The same number everywhere. */
  literal: { inputs: NoInputs; value: number };
  /** 0, 1, 2 and so on. */
  index: { inputs: NoInputs };

  reshape: { inputs: Unary };
  /** The same tensor, with its extents written as other expressions that must be equal. */
  relabel: { inputs: Unary };
  expand: { inputs: Unary };
  transpose: { inputs: Unary; order: readonly number[] };
  slice: { inputs: Unary; starts: Shape; axes: readonly SliceAxis[] };

  /** Its inputs have its shape. A type's name casts. */
  apply: { inputs: readonly Value[]; name: TermFunction | TensorType };
  /** The table has one more axis than the result, along which the index chooses. */
  lookup: { inputs: { table: Value; index: Value } };

  /** An oversized one cannot be stored whole. */
  concat: { inputs: readonly Value[]; axis: number; isOversized?: boolean };
  pad: { inputs: Unary; before: Shape; mode: string; value: number };
  /** It keeps the reduced axes, with extents of 1. */
  reduce: { inputs: Unary; reduction: string; axes: readonly number[]; last: boolean };
  scatter: {
    inputs: { x: Value; index: Value; updates: Value };
    axis: number;
    /** With `append`, what x holds from the first index on does not matter. */
    reduction: string;
  };
  /** `b` is a matrix, or has the batch axes of `a`. */
  matmul: {
    inputs: { a: Value; b: Value; bias?: Value };
    alpha: number;
    activation?: Activation;
  };
  /** A product with weights in MatMulNBits' layout, where each input but `a` has a row for each column. */
  blockMatmul: {
    inputs: { a: Value; b: Value; scales: Value; zeroPoints?: Value; bias?: Value };
    bits: number;
    blockSize: number;
    /** Whether its kernel reads a packed copy of the weights. */
    isPacked?: boolean;
    activation?: Activation;
  };
  /**
   * An exact product of 8-bit integers with a matrix. `zero` and `scale` are scalars that belong to
   * `a`, and the other vectors have an entry for each column. With scales, the result is a float.
   */
  integerMatmul: {
    inputs: {
      a: Value;
      b: Value;
      zero?: Value;
      zeroPoints?: Value;
      scale?: Value;
      scales?: Value;
      bias?: Value;
    };
    activation?: Activation;
  };
  /** With axes in ONNX's order. */
  conv: {
    inputs: { x: Value; weights: Value; bias?: Value; residual?: Value };
    window: readonly WindowAxis[];
    groups: number;
    transposed: boolean;
    activation?: Activation;
  };
  /** Over [batch, heads, tokens, size]. The mask is added, and `causal` aligns to the last key. */
  attention: {
    inputs: { q: Value; k: Value; v: Value; mask?: Value; lengths?: Value };
    scale: number;
    softCap: number;
    causal: boolean;
    window: number;
  };
  /** Along the last axis. With `sum`, its second result is x + residual. */
  norm: {
    inputs: { x: Value; residual?: Value; scale?: Value; bias?: Value };
    centred: boolean;
    epsilon: number;
    sum: boolean;
  };
  softmax: { inputs: Unary; log: boolean };
  /** A kernel that takes dense operands, and that no pattern looks into. It is its first result. */
  call: {
    inputs: Readonly<Record<string, Value>>;
    op: string;
    fields: StepFields;
    results: readonly Written[];
  };
  /** The second result of a kernel. */
  second: { inputs: Unary };
}

export type Kind = keyof Operations;

/** A value before it is made. */
type Draft<Of extends Kind = Kind> = {
  [Each in Of]: Readonly<Operations[Each]> & {
    readonly kind: Each;
    readonly type: TensorType;
    readonly shape: Shape;
  };
}[Of];

export type Value<Of extends Kind = Kind> = Draft<Of> & {
  /** Whether it is the same in every run. */
  readonly isConstant: boolean;
  /** The name of the model's node that it came from. */
  label?: string;
};

export const inputsOf = ({ inputs }: Pick<Value, "inputs">): Value[] =>
  Object.values(inputs).filter((input) => input !== undefined);

/** Whether a value depends on sizes other than through its inputs. */
function hasSymbols(draft: Draft): boolean {
  if (!isNumeric(draft.shape)) return true;
  if (draft.kind === "slice") return !isNumeric(draft.starts);
  if (draft.kind === "pad") return !isNumeric(draft.before);
  return draft.kind === "call" && Object.values(draft.fields).some((is) => typeof is === "object");
}

/** Makes a value. A changed copy of one is `make({ ...value, change })`. */
export function make(draft: Draft): Value {
  const isConstant =
    draft.kind === "stored"
      ? draft.storage.key !== undefined
      : !hasSymbols(draft) && inputsOf(draft).every((input) => input.isConstant);
  return { ...draft, isConstant };
}

/** The same operation on other inputs, or the value itself if none changes. */
export function mapInputs(value: Value, change: (input: Value) => Value): Value {
  if (inputsOf(value).every((input) => change(input) === input)) return value;
  const changed = Object.entries(value.inputs).map(([name, input]) => [
    name,
    input && change(input),
  ]);
  const inputs = Array.isArray(value.inputs)
    ? changed.map(([, input]) => input)
    : Object.fromEntries(changed);
  return make({ ...value, inputs });
}

export const isView = (value: Value): value is Value<View> => views.has(value.kind);

type View = "reshape" | "relabel" | "expand" | "transpose" | "slice";
const views = new Set<Kind>(["reshape", "relabel", "expand", "transpose", "slice"]);

export type Product = Value<"matmul" | "blockMatmul" | "integerMatmul">;

export const isProduct = (value: Value): value is Product =>
  value.kind === "matmul" || value.kind === "blockMatmul" || value.kind === "integerMatmul";

export const isFormula = ({ kind }: Value): boolean => kind === "apply" || kind === "lookup";

/** Names a value, and those new ones that it was made from. */
export function labelled(value: Value, label: string | undefined): Value {
  const unnamed = label === undefined ? [] : [value];
  for (let next = unnamed.pop(); next; next = unnamed.pop()) {
    if (next.label !== undefined) continue;
    next.label = label;
    unnamed.push(...inputsOf(next));
  }
  return value;
}
