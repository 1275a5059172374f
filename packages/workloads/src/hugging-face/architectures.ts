/** How each of transformers' models differs from Llama, by its `model_type`. */
import type { AttentionProblem } from "@kernelpick/problem-key";
import type { Json, Settings } from "./settings.js";

/** The products that may add a bias. */
export type Projection = "qkv" | "output" | "mlp" | "logits";

/** Always, never, or as the config's flag of this name says. */
export type Switch = boolean | string;

export interface Architecture {
  /** What transformers assumes for a key that the file leaves out. */
  readonly defaults: Json;
  /** Its own names for Llama's keys. */
  readonly spellings?: Readonly<Record<string, string>>;
  readonly norm: "layer" | "rms";
  readonly normsPerLayer: number;
  /** Whether each head's query and key are normalised too. */
  readonly headNorms?: Switch;
  readonly biases: Readonly<Partial<Record<Projection, Switch>>>;
  readonly isGated: boolean;
  /** Whether one product gives q, k and v, and one the MLP's gate and values. */
  readonly isPacked?: boolean;
  /** Whether its layers hold weights as [inputs, outputs], and not as `nn.Linear` does. */
  readonly isConv1d?: boolean;
  /** An encoder's tokens all see each other, and it keeps no cache. */
  readonly isEncoder?: boolean;
  readonly hasLearnedPositions?: boolean;
  readonly queryLayout: AttentionProblem["layout"];
  /** Whether a layer, counted from 0, sees only a window of keys. */
  slides?(layer: number, settings: Settings): boolean;
  /** Attention's scale, where it may not be the usual one. */
  scale?(settings: Settings): number;
}

/** `layer_types` came late, so an older config has only the rule. */
function listedOr(rule: NonNullable<Architecture["slides"]>): Architecture["slides"] {
  return (layer, settings) => {
    const listed = settings.words("layer_types")[layer];
    return listed === undefined ? rule(layer, settings) : listed === "sliding_attention";
  };
}

const configuredBiases = { qkv: "attention_bias", output: "attention_bias" };
const layerBiases = { qkv: true, output: true, mlp: true };

const llama: Architecture = {
  defaults: { rms_norm_eps: 1e-6 },
  norm: "rms",
  normsPerLayer: 2,
  biases: { ...configuredBiases, mlp: "mlp_bias" },
  isGated: true,
  queryLayout: "tokens",
};

const mistral: Architecture = {
  ...llama,
  defaults: { ...llama.defaults, num_key_value_heads: 8, sliding_window: 4096 },
  biases: {},
  slides: listedOr(() => true),
};

const qwen2: Architecture = {
  ...llama,
  defaults: { ...llama.defaults, num_key_value_heads: 32, sliding_window: 4096 },
  biases: { qkv: true },
  slides: listedOr(
    (layer, settings) =>
      settings.flag("use_sliding_window") && layer >= settings.size("max_window_layers", 28, 0),
  ),
};

const qwen3: Architecture = {
  ...qwen2,
  defaults: { ...qwen2.defaults, head_dim: 128 },
  biases: configuredBiases,
  headNorms: true,
};

const gemma: Architecture = {
  ...llama,
  defaults: { ...llama.defaults, num_key_value_heads: 16, head_dim: 256 },
  biases: configuredBiases,
};

const gemma2: Architecture = {
  ...gemma,
  defaults: {
    ...gemma.defaults,
    num_key_value_heads: 4,
    sliding_window: 4096,
    attn_logit_softcapping: 50,
  },
  normsPerLayer: 4,
  slides: listedOr((layer) => layer % 2 === 0),
  scale: (settings) => settings.number("query_pre_attn_scalar", 256) ** -0.5,
};

const gemma3: Architecture = {
  ...gemma2,
  // Inside a config with vision, even these are left out when they have their defaults.
  defaults: {
    ...gemma2.defaults,
    attn_logit_softcapping: null,
    num_attention_heads: 8,
    vocab_size: 262_208,
  },
  headNorms: true,
  slides: listedOr(
    (layer, settings) => (layer + 1) % settings.size("sliding_window_pattern", 6) !== 0,
  ),
};

const phi: Architecture = {
  defaults: { layer_norm_eps: 1e-5 },
  spellings: { rms_norm_eps: "layer_norm_eps" },
  norm: "layer",
  normsPerLayer: 1,
  headNorms: "qk_layernorm",
  biases: { ...layerBiases, logits: true },
  isGated: false,
  queryLayout: "heads",
};

const phi3: Architecture = {
  ...mistral,
  defaults: { rms_norm_eps: 1e-5 },
  isPacked: true,
  queryLayout: "heads",
};

const gpt2: Architecture = {
  defaults: { layer_norm_epsilon: 1e-5, n_positions: 1024 },
  spellings: {
    hidden_size: "n_embd",
    intermediate_size: "n_inner",
    num_hidden_layers: "n_layer",
    num_attention_heads: "n_head",
    max_position_embeddings: "n_positions",
    rms_norm_eps: "layer_norm_epsilon",
  },
  norm: "layer",
  normsPerLayer: 2,
  biases: layerBiases,
  isGated: false,
  isPacked: true,
  isConv1d: true,
  hasLearnedPositions: true,
  queryLayout: "packed",
  scale: (settings) => (settings.flag("scale_attn_weights", true) ? 0 : 1),
};

const bert: Architecture = {
  ...phi,
  defaults: { layer_norm_eps: 1e-12, max_position_embeddings: 512 },
  normsPerLayer: 2,
  headNorms: false,
  isEncoder: true,
  hasLearnedPositions: true,
  queryLayout: "tokens",
};

export const architectures: ReadonlyMap<string, Architecture> = new Map(
  Object.entries({
    llama,
    mistral,
    qwen2,
    qwen3,
    gemma,
    gemma2,
    gemma3,
    gemma3_text: gemma3,
    phi,
    phi3,
    gpt2,
    bert,
  }),
);
