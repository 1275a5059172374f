import type { Extent } from "../extent/expression.js";
import type { Attribute, Graph, GraphNode } from "../graph.js";
import type { Tensor } from "../tensor.js";
import type { Session } from "./session.js";

/** One pass over one graph: the main graph, a branch, a loop's body or a function's. */
export interface Frame {
  readonly session: Session;
  readonly tensors: Map<string, Tensor>;
  /** The frame whose tensors a subgraph also sees. */
  readonly outer?: Frame;
  /** The optional inputs that a function's caller left out. */
  readonly omitted?: ReadonlySet<string>;
  readonly order: (graph: Graph) => readonly GraphNode[];
  readonly opset: number;
  readonly callerAttributes?: ReadonlyMap<string, Attribute | undefined>;
  readonly depth: number;
  /** The product of the lengths of the loops around it that are being followed step by step. */
  readonly unrolled: number;
  /** What the pass went through. A pass that only explored is dropped, and these with it. */
  readonly steps: (GraphNode | NestedStep)[];
  readonly warnings: Set<string>;
}

/** A pass over a subgraph, and how often it runs. */
export interface NestedStep {
  readonly frame: Frame;
  readonly times: Extent;
}

export function findTensor(frame: Frame, name: string): Tensor | undefined {
  return frame.tensors.get(name) ?? (frame.outer && findTensor(frame.outer, name));
}
