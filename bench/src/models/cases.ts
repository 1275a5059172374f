/** What a whole-model suite runs. This folder's race also runs in a browser. */
import type { Tensor, TensorDeclaration } from "@kernelpick/inference";
import { seededRandom } from "@kernelpick/kernels";
import { isWanted, type Settings } from "../suite.js";

/** A model of the data folder, and the sizes to run it at in one session. */
export interface ModelCases {
  readonly name: string;
  /** Deepens a decoder, which the data holds cut to two layers. */
  readonly layers?: number;
  /** The output that both sides must agree on. */
  readonly output: string;
  /** The relative L2 distance that they may be apart there; 1e-3 by default. */
  readonly allowedError?: number;
  readonly cases: readonly Case[];
}

export interface Case {
  /** A value for each symbol of the inputs. The batch is 1 by default, and a decoder has no past. */
  readonly dims?: Readonly<Record<string, number>>;
  /** Times each of so many tokens after that prompt, and not the prompt itself. */
  readonly tokens?: number;
  /** About how long a sample of runs takes; 50 ms by default. */
  readonly sampleMicros?: number;
}

export function keyOf({ name, layers }: ModelCases, { dims, tokens }: Case): string {
  const fields = Object.entries({ layers, ...dims, tokens }).filter(([, value]) => value);
  return [name, fields.map((field) => field.join("=")).join()].filter(Boolean).join(":");
}

const smokeSizes: Record<string, number> = {
  batch_size: 1,
  sequence_length: 4,
  height: 160,
  width: 160,
};

function smallestOf({ dims = {}, tokens }: Case): Case {
  const shrunk = Object.entries(dims).map(([symbol, size]) => [symbol, smokeSizes[symbol] ?? size]);
  return { dims: Object.fromEntries(shrunk), tokens: tokens && 2 };
}

/** The cases that the settings ask for. */
export function chosenOf(models: readonly ModelCases[], settings: Settings): ModelCases[] {
  const chosen = models
    .map((model) => ({
      ...model,
      cases: model.cases.filter((one) => isWanted(keyOf(model, one), settings)),
    }))
    .filter(({ cases }) => cases.length > 0);
  if (chosen.length === 0) throw new Error(`no case matches ${settings.only}`);
  if (!settings.smoke) return chosen;
  return chosen.slice(0, 1).map((model) => ({
    ...model,
    layers: undefined,
    cases: model.cases.slice(-1).map(smallestOf),
  }));
}

/** The sizes of a call that brings `dims.sequence_length` tokens after `past` others. */
export function sizesOf({ dims }: Case, past = 0): Record<string, number> {
  const total = past + (dims?.sequence_length ?? 0);
  return { batch_size: 1, ...dims, past_sequence_length: past, total_sequence_length: total };
}

/** The name of the input that an output of a decoder is fed back to, if it is. */
export function fedBackAs(output: string): string | undefined {
  return output.startsWith("present.") ? output.replace("present", "past_key_values") : undefined;
}

const leastVocabulary = 30_000;

/** Inputs that depend on the sizes alone, so that every side gets the same. */
export function seededFeeds(
  inputs: readonly TensorDeclaration[],
  sizes: Readonly<Record<string, number>>,
): Record<string, Tensor> {
  const { past_sequence_length: past = 0, sequence_length: length = 1 } = sizes;
  const random = seededRandom(1 + past);
  const integers: Record<string, (index: number) => number> = {
    attention_mask: () => 1,
    token_type_ids: () => 0,
    position_ids: (index) => past + (index % length),
  };
  function feedFor({ name, type, shape }: TensorDeclaration): Tensor {
    const dims = shape.map((extent) => (typeof extent === "number" ? extent : sizes[extent]));
    if (!dims.every((extent) => extent !== undefined)) throw new Error(`${name} needs ${shape}`);
    const count = { length: dims.reduce((product, extent) => product * extent, 1) };
    if (type === "float32")
      return { type, dims, data: Float32Array.from(count, () => 4 * random() - 2) };
    const integer = integers[name] ?? ((): number => Math.floor(leastVocabulary * random()));
    return {
      type: "int64",
      dims,
      data: BigInt64Array.from(count, (_, index) => BigInt(integer(index))),
    };
  }
  return Object.fromEntries(inputs.map((input) => [input.name, feedFor(input)]));
}
