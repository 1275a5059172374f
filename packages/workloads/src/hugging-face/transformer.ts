/** A config, as the sizes that one device holds of its model. */
import { type ElementType, typeNamed } from "@kernelpick/problem-key";
import { limits } from "../limits.js";
import { excerpt, WorkloadError } from "../workload-error.js";
import { type Architecture, architectures } from "./architectures.js";
import { type Json, Settings } from "./settings.js";

export interface Transformer {
  readonly architecture: Architecture;
  readonly settings: Settings;
  readonly type: ElementType;
  /** The scales of the layers' products, where a checkpoint holds their weights in fp8. */
  readonly fp8Scales?: "tensor" | "block";
  /** The number of devices that share it. */
  readonly tp: number;
  readonly layers: number;
  readonly hidden: number;
  readonly heads: number;
  readonly kvHeads: number;
  readonly headSize: number;
  readonly intermediate: number;
  /** How many layers have each window. A window of 0 is none. */
  readonly windows: ReadonlyMap<number, number>;
}

const expertCounts = ["num_local_experts", "num_experts", "n_routed_experts"];

/** Each of these flags changes the calls in a way that is not modelled. */
const unmodelledFlags = [
  "add_cross_attention",
  "use_bidirectional_attention",
  "scale_attn_by_inverse_layer_idx",
];

function architectureOf(settings: Settings): Architecture {
  const name = settings.word("model_type");
  const experts = expertCounts.find((key) => settings.size(key, 0, 0) > 1);
  const architecture = architectures.get(name);
  if (architecture && !experts) return architecture;
  const fault = experts
    ? `is a mixture of experts (${experts} is ${settings.size(experts)}), which is not modelled`
    : `is none of ${[...architectures.keys()].join(", ")}`;
  throw new WorkloadError(
    `the model_type ${excerpt(name)} ${fault}; give a trace of PyTorch's profiler instead`,
  );
}

function refuseVariations({ isEncoder }: Architecture, settings: Settings): void {
  const flags = isEncoder ? [...unmodelledFlags, "is_decoder"] : unmodelledFlags;
  const isRelative = settings.word("position_embedding_type", "").startsWith("relative");
  const key = isRelative ? "position_embedding_type" : flags.find((flag) => settings.flag(flag));
  if (!key) return;
  throw new WorkloadError(`its ${key} is not modelled; give a trace of PyTorch's profiler instead`);
}

function typeOf(settings: Settings): ElementType {
  const key = settings.has("dtype") ? "dtype" : "torch_dtype";
  const name = settings.word(key, "float32");
  const type = typeNamed(name);
  if (type === "f32" || type === "f16" || type === "bf16") return type;
  throw new WorkloadError(`${key} must be float32, float16 or bfloat16, not ${excerpt(name)}`);
}

function fp8ScalesOf(settings: Settings): Transformer["fp8Scales"] {
  const { quant_method: method, weight_block_size: block } = settings.object("quantization_config");
  if (method !== "fp8") return undefined;
  if (block == null) return "tensor";
  return String(block) === "128,128" ? "block" : undefined;
}

function windowsOf(
  { slides }: Architecture,
  settings: Settings,
  layers: number,
): Map<number, number> {
  if (layers > limits.layers) {
    throw new WorkloadError(`a model may have ${limits.layers} layers, not ${layers}`);
  }
  const windows = new Map<number, number>();
  for (let layer = 0; layer < layers; layer += 1) {
    const window = slides?.(layer, settings) ? settings.size("sliding_window", 0, 0) : 0;
    windows.set(window, (windows.get(window) ?? 0) + 1);
  }
  return windows;
}

export function transformerOf(config: Json, tp: number): Transformer {
  const outermost = new Settings(config);
  const architecture = architectureOf(outermost);
  // A model with vision keeps its language model's sizes in a config of their own.
  const values = { ...architecture.defaults, ...outermost.object("text_config"), ...config };
  const settings = new Settings(values, architecture.spellings);
  refuseVariations(architecture, settings);

  const quotient = (key: string, divisor: number, called: string, otherwise?: number): number => {
    const size = settings.size(key, otherwise);
    if (size % divisor === 0) return size / divisor;
    throw new WorkloadError(
      `${called} does not divide ${settings.spelling(key)}, which is ${size}`,
    );
  };
  const share = (key: string, otherwise?: number): number =>
    quotient(key, tp, `--tp ${tp}`, otherwise);
  const hidden = settings.size("hidden_size");
  const layers = settings.size("num_hidden_layers");
  const allHeads = settings.size("num_attention_heads");
  const headsCalled = `${settings.spelling("num_attention_heads")} (${allHeads})`;
  return {
    architecture,
    settings,
    type: typeOf(settings),
    fp8Scales: fp8ScalesOf(settings),
    tp,
    layers,
    hidden,
    heads: share("num_attention_heads"),
    kvHeads: share("num_key_value_heads", allHeads),
    headSize: settings.has("head_dim")
      ? settings.size("head_dim")
      : quotient("hidden_size", allHeads, headsCalled),
    intermediate: share("intermediate_size", architecture.isConv1d ? 4 * hidden : undefined),
    windows: windowsOf(architecture, settings, layers),
  };
}
