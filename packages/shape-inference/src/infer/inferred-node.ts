import { attempt } from "../errors.js";
import { multiply, sum } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { GraphNode } from "../graph.js";
import type { Rule } from "../rule.js";
import type { Tensor } from "../tensor.js";
import type { Work } from "../work.js";
import { bytesOf, elementsOf, workFlops } from "./cost.js";
import type { Frame } from "./frame.js";
import type { NodeContext } from "./node-context.js";
import { contextOf } from "./walk.js";

/** A node after inference. Its work and costs are worked out when asked for. */
export class InferredNode {
  /** What it produces. */
  readonly outputs: readonly Tensor[];
  /** How often it runs in one run of the model: a loop's trip count, for a node in its body. */
  readonly runs: Extent;
  readonly #context: NodeContext;
  readonly #rule: Rule | undefined;

  /** @hidden */
  constructor(source: GraphNode, frame: Frame, runs: Extent) {
    this.#context = contextOf(source, frame);
    this.#rule = frame.session.rules.get(source.operator);
    this.outputs = source.outputs.map((name) => frame.tensors.get(name) ?? {});
    this.runs = runs;
  }

  /** The node's name, or else its first output's. */
  get name(): string {
    return this.#context.name;
  }

  /** Its operator. */
  get operator(): string {
    return this.#context.source.operator;
  }

  /** What it consumes, undefined where an optional input is left out. */
  get inputs(): readonly (Tensor | undefined)[] {
    return this.#context.inputs;
  }

  /** Whether its operator has a rule. */
  get known(): boolean {
    return this.#rule !== undefined;
  }

  /** The products, transforms and selections of one run; undefined if they cannot be known. */
  work(): readonly Work[] | undefined {
    const rule = this.#rule;
    return rule && attempt(() => rule.work?.(this.#context) ?? []);
  }

  /** The arithmetic of one run, a multiply-add counting as two; undefined if it cannot be known. */
  flops(): Extent | undefined {
    const rule = this.#rule;
    if (!rule) return undefined;
    return attempt(() => {
      if (rule.flops) return rule.flops(this.#context, this.outputs);
      return rule.work ? sum(rule.work(this.#context).map(workFlops)) : elementsOf(this.outputs[0]);
    });
  }

  /** The bytes that one run reads and writes; undefined if they cannot be known. */
  bytes(): Extent | undefined {
    const written = this.outputs.filter((_, index) => this.#context.source.outputs[index]);
    return attempt(
      () =>
        this.#rule?.bytes?.(this.#context, this.outputs) ??
        sum([...this.inputs, ...written].map(bytesOf)),
    );
  }
}

/** The nodes of a finished pass, with those of the passes inside it. */
export function inferredNodes(frame: Frame, runs: Extent = 1): InferredNode[] {
  return frame.steps.flatMap((step) => {
    if ("operator" in step) return new InferredNode(step, frame, runs);
    const times = attempt(() => multiply(runs, step.times)) ?? frame.session.freshSymbol("");
    return inferredNodes(step.frame, times);
  });
}
