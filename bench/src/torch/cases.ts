/** One step of a model that `bench/python/torch_models.py` builds. */
export interface TorchCase {
  readonly model: "llama-3-8b" | "bert-base" | "resnet50";
  readonly batch: number;
  readonly tokens?: number;
  /** For a decoding step, the length of the cache, whose last place the step fills. */
  readonly context?: number;
  /** Where it has fewer than the real model. */
  readonly layers?: number;
}

/** How a suite runs its cases. */
export interface Manner {
  readonly graphs: boolean;
  /** Whether both sides go through `torch.compile`. */
  readonly compiled: boolean;
  /** Whether our side is quantised, and the peer stays in bf16. */
  readonly int4: boolean;
}

export function keyOf({ model, ...sizes }: TorchCase): string {
  return `${model}:${Object.entries(sizes).map((entry) => entry.join("="))}`;
}
