/* What is left of a model at the start of a stage. */
import type { TensorType } from "@kernelpick/problem-key";
import type { Extent, GraphNode, Shape, Tensor } from "@kernelpick/shape-inference";
import type { Value } from "../graph/value.js";

/** A node, with the names that it has once branches and functions are opened up. */
export interface Task {
  readonly source: GraphNode;
  readonly opset: number;
  /** How many branches and functions it lies in. */
  readonly depth: number;
}

/** What is known of a tensor. One that is neither held nor computed is in the model. */
export interface Slot {
  readonly tensor: Tensor;
  /** Present if the runner holds it: an input, or a result of an earlier stage. */
  readonly held?: { readonly type: TensorType | undefined };
  readonly value?: Value;
}

/** A small tensor that has been read, because shapes or the path through the model depend on it. */
export interface KnownValues {
  readonly shape: Shape;
  readonly values: readonly Extent[];
}

export interface State {
  readonly tasks: readonly Task[];
  readonly slots: ReadonlyMap<string, Slot>;
  readonly known: ReadonlyMap<string, KnownValues>;
  readonly outputs: readonly string[];
}
