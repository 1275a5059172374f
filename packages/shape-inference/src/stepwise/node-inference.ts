import type { Extent } from "../extent/expression.js";
import type { GraphNode, LocalFunction, Model } from "../graph.js";
import { applyRule } from "../infer/apply-rule.js";
import type { Frame } from "../infer/frame.js";
import { type InferenceOptions, startingTensors } from "../infer/infer-shapes.js";
import { NodeContext } from "../infer/node-context.js";
import { sortedNodes } from "../infer/node-order.js";
import { Session } from "../infer/session.js";
import { bindSymbols } from "../infer/symbols.js";
import { builtInRules } from "../rules/index.js";
import type { Tensor } from "../tensor.js";

/**
 * Inference for a caller that walks a graph itself. Two expressions that meet in a broadcast are
 * taken as equal, so the results hold only for sizes that satisfy `equalities`.
 * @internal
 */
export class NodeInference {
  readonly equalities: [Extent, Extent][] = [];
  readonly #model: Model;
  readonly #session: Session;

  constructor(model: Model, dims: InferenceOptions["dims"] = {}) {
    this.#model = model;
    this.#session = new Session(model, builtInRules, bindSymbols(model, dims), true);
    this.#session.equalities = this.equalities;
  }

  /** The main graph's inputs and constants. */
  startingTensors(values: InferenceOptions["values"] = {}): Map<string, Tensor> {
    return startingTensors(this.#model, this.#session, values);
  }

  localFunction(node: GraphNode): LocalFunction | undefined {
    return this.#session.localFunction(node);
  }

  /** The positions of the inputs whose values decide the shapes of an operator's outputs. */
  needsValues(operator: string): readonly number[] {
    return builtInRules.get(operator)?.needsValues ?? [];
  }

  context(source: GraphNode, inputs: (Tensor | undefined)[], opset: number): NodeContext {
    const frame: Frame = {
      session: this.#session,
      tensors: new Map(),
      opset,
      order: sortedNodes,
      depth: 0,
      unrolled: 1,
      steps: [],
      warnings: new Set(),
    };
    return new NodeContext(source, inputs, frame);
  }

  /** A node's outputs, and whether their shapes follow from what is known. */
  infer(node: NodeContext): { outputs: readonly Tensor[]; isExact: boolean } {
    const { freshSymbols } = this.#session;
    const before = freshSymbols.size;
    const rule = builtInRules.get(node.source.operator);
    const outputs = rule ? applyRule(rule, node) : node.source.outputs.map((): Tensor => ({}));
    const hasShapes = outputs.every(({ shape }, index) => shape || !node.source.outputs[index]);
    return { outputs, isExact: hasShapes && freshSymbols.size === before };
  }
}
