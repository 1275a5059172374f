/** A Hugging Face `config.json`, read as a model whose symbols are `tokens`, `batch` and `past`. */
import { limits, mebibytes } from "../limits.js";
import type { Reading } from "../lines.js";
import type { ModelReader } from "../onnx/model-reader.js";
import type { Dims } from "../onnx/scenario.js";
import { at, excerpt, WorkloadError } from "../workload-error.js";
import { forwardPass, type PassSizes } from "./forward-pass.js";
import { isSize, type Json } from "./settings.js";
import { type Transformer, transformerOf } from "./transformer.js";

export interface ConfigReading extends Reading {
  readonly models: ModelReader;
  /** The number of devices that share each layer. */
  readonly tp: number;
}

const symbols: ReadonlySet<string> = new Set(["tokens", "batch", "past"]);

export function isModelConfig(opening: string): boolean {
  return /^\s*\{\s*"/.test(opening) && /"(model_type|architectures|hidden_size)"\s*:/.test(opening);
}

async function parse(texts: AsyncIterable<string>, name: string): Promise<Json> {
  let whole = "";
  for await (const text of texts) {
    whole += text;
    if (whole.length <= limits.configLength) continue;
    throw new WorkloadError(`${name}: a config may hold ${mebibytes(limits.configLength)}`);
  }
  try {
    return JSON.parse(whole.replaceAll("\u00a0", " ")) as Json;
  } catch (cause) {
    throw new WorkloadError(`${name}: the JSON is damaged: ${(cause as Error).message}`, { cause });
  }
}

function sizesOf({ tokens, batch = 1, past = 0 }: Dims, model: Transformer): PassSizes {
  if (tokens === undefined) {
    throw new WorkloadError("tokens must be bound, as in --tokens 1,512 or --tokens 1..8192");
  }
  const checked = (symbol: string, value: number | string, least: number): number => {
    if (isSize(value, least)) return value;
    throw new WorkloadError(
      `${symbol} must be a whole number from ${least} to 2^31, not ${excerpt(String(value))}`,
    );
  };
  return {
    tokens: checked("tokens", tokens, 1),
    batch: checked("batch", batch, 1),
    past: model.architecture.isEncoder ? 0 : checked("past", past, 0),
  };
}

export async function readModelConfig(
  texts: AsyncIterable<string>,
  { name, models, tp, sink, warn }: ConfigReading,
): Promise<void> {
  const config = await parse(texts, name);
  const model = at(name, () => transformerOf(config, tp));
  const { architecture, settings } = model;
  let longest = 0;
  models.addScenarios(name, symbols, (dims) =>
    at(name, () => {
      const sizes = sizesOf(dims, model);
      longest = Math.max(longest, sizes.past + sizes.tokens);
      return forwardPass(model, sizes, name);
    }),
  );
  const positions = architecture.hasLearnedPositions
    ? at(name, () => settings.size("max_position_embeddings"))
    : longest;
  if (longest > positions) {
    warn(
      `${name}: the model takes ${positions} tokens in a sequence, not ${longest}; --dim batch=8 gives several sequences`,
    );
  }
  if (settings.has("quantization_config") && !model.fp8Scales) {
    warn(`${name}: its quantization_config is passed over, so the weights count as ${model.type}`);
  }
  if (settings.has("vision_config")) {
    sink.skip({ source: name, reason: "the vision encoder is not modelled" });
  }
}
