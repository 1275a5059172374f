/** The products, attention and norms of one forward pass, as transformers' model code calls them. */
import { attention, type Fields, gemm, normSchema, type Problem } from "@kernelpick/problem-key";
import type { Workload } from "../workload.js";
import { WorkloadBuilder } from "../workload-builder.js";
import { excerpt } from "../workload-error.js";
import type { Projection, Switch } from "./architectures.js";
import type { Transformer } from "./transformer.js";

/** Each of `batch` sequences brings `tokens` new tokens, and has `past` earlier ones in its cache. */
export type PassSizes = Readonly<Record<"tokens" | "batch" | "past", number>>;

export function forwardPass(model: Transformer, sizes: PassSizes, name: string): Workload {
  return new ForwardPass(model, sizes, name).build();
}

class ForwardPass {
  readonly #calls = new WorkloadBuilder();
  readonly #rows: number;

  constructor(
    private readonly model: Transformer,
    private readonly sizes: PassSizes,
    private readonly name: string,
  ) {
    this.#rows = sizes.batch * sizes.tokens;
  }

  build(): Workload {
    const { architecture, layers, hidden } = this.model;
    // One more stands after the last layer, or after an encoder's embeddings.
    this.#add("norms", this.#norm(this.#rows, hidden), layers * architecture.normsPerLayer + 1);
    this.#addAttentionBlocks();
    this.#addMlps();
    this.#addHead();
    return this.#calls.build();
  }

  #addAttentionBlocks(): void {
    const { architecture, layers, heads, kvHeads, headSize, windows } = this.model;
    const [q, kv] = [heads * headSize, kvHeads * headSize];
    this.#addSplitByOutputs("qkv", { q, k: kv, v: kv });
    if (this.#isOn(architecture.headNorms)) {
      this.#add("q norm", this.#norm(this.#rows * heads, headSize), layers);
      this.#add("k norm", this.#norm(this.#rows * kvHeads, headSize), layers);
    }
    for (const [window, count] of windows) this.#add("attention", this.#attention(window), count);
    this.#addSplitByInputs("output", "attention output", q);
  }

  #addMlps(): void {
    const { architecture, intermediate } = this.model;
    const gate = architecture.isGated && { gate: intermediate };
    this.#addSplitByOutputs("mlp", { ...gate, up: intermediate });
    this.#addSplitByInputs("mlp", "down", intermediate);
  }

  /** What follows the layers depends on the class that was saved, such as `BertForMaskedLM`. */
  #addHead(): void {
    const { architecture, settings, hidden, tp } = this.model;
    const { isEncoder } = architecture;
    const [saved = isEncoder ? "Model" : "ForCausalLM"] = settings.words("architectures");
    if (/(LM|LMHeadModel|ForConditionalGeneration)$/.test(saved)) {
      if (isEncoder) {
        this.#add("transform", this.#linear(hidden, hidden, { bias: true }));
        this.#add("norms", this.#norm(this.#rows, hidden));
      }
      // Few vocabularies divide evenly, and the largest share sets the pace.
      const words = Math.ceil(settings.size("vocab_size") / tp);
      this.#add("logits", this.#linear(hidden, words, { bias: this.#hasBias("logits") }));
    } else if (!/(?<!Heads)Model$/.test(saved)) {
      const reason = `the head of ${excerpt(saved)} is not modelled`;
      this.#calls.skip({ source: this.name, reason });
    } else if (isEncoder) {
      // Only each sequence's first token is pooled.
      const firstTokens = { n: this.sizes.batch, ldb: this.sizes.tokens * hidden, bias: true };
      this.#add("pooler", this.#linear(hidden, hidden, firstTokens));
    }
  }

  #addSplitByOutputs(projection: Projection, widths: Readonly<Record<string, number>>): void {
    const { architecture, hidden } = this.model;
    const parts = Object.entries(widths);
    const total = parts.reduce((sum, [, width]) => sum + width, 0);
    const packed = [[Object.keys(widths).join("+"), total]] as const;
    for (const [part, width] of architecture.isPacked ? packed : parts) {
      this.#addToLayers(part, hidden, width, this.#hasBias(projection));
    }
  }

  /** Devices' partial results are summed before the bias is added. */
  #addSplitByInputs(projection: Projection, part: string, inputs: number): void {
    const { hidden, tp } = this.model;
    this.#addToLayers(part, inputs, hidden, tp === 1 && this.#hasBias(projection));
  }

  #addToLayers(part: string, inputs: number, outputs: number, bias: boolean): void {
    const { architecture, layers, type, fp8Scales: scales } = this.model;
    const transA = architecture.isConv1d ? "N" : "T";
    const factors = scales && { type: "f8", typeC: type, scales };
    this.#add(part, this.#linear(inputs, outputs, { bias, transA, ...factors }), layers);
  }

  #linear(inputs: number, outputs: number, more: Fields): Problem {
    const { type } = this.model;
    return gemm({ m: outputs, n: this.#rows, k: inputs, type, transA: "T", ...more });
  }

  #norm(rows: number, n: number): Problem {
    const { architecture, settings, type } = this.model;
    const [kind, epsilon] = [architecture.norm, settings.number("rms_norm_eps")];
    return normSchema.make({ rows, n, kind, type, epsilon, scale: true, bias: kind === "layer" });
  }

  #attention(window: number): Problem {
    const { architecture, settings, type, heads, kvHeads, headSize } = this.model;
    const { batch, tokens, past } = this.sizes;
    // A sliding layer's cache drops the keys that no new token can see.
    const keys = tokens + (window > 0 ? Math.min(past, window - 1) : past);
    return attention({
      ...{ batch, heads, kvHeads, queries: tokens, keys, headSize, type },
      // A mask that hides nothing is not asked for.
      causal: !architecture.isEncoder && tokens > 1,
      window: keys > window ? window : 0,
      scale: architecture.scale?.(settings),
      softCap: settings.number("attn_logit_softcapping", 0),
      layout: architecture.queryLayout,
      kvLayout: architecture.isEncoder ? "tokens" : "heads",
    });
  }

  #hasBias(projection: Projection): boolean {
    return this.#isOn(this.model.architecture.biases[projection]);
  }

  #isOn(setting: Switch = false): boolean {
    return typeof setting === "string" ? this.model.settings.flag(setting) : setting;
  }

  #add(part: string, problem: Problem, count: number = 1): void {
    this.#calls.add({ problem, count, sources: [`${this.name}: ${part}`] });
  }
}
