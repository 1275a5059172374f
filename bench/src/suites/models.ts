import type { ComparedRow, Target } from "../comparison.js";
import type { Case, ModelCases } from "../models/cases.js";
import { memorySuite } from "../models/memory-suite.js";
import { modelSuite } from "../models/model-suite.js";
import type { Suite } from "../suite.js";

const text = (length: number, batch?: number): Case => ({
  dims: { ...(batch && { batch_size: batch }), sequence_length: length },
});
const image = (side: number): Case => ({ dims: { height: side, width: side } });

const bert = { name: "bert-base", output: "last_hidden_state" };
const resnet: ModelCases = { name: "light-resnet50", output: "gpu_0/softmax_1", cases: [{}] };
const deeplab: ModelCases = { name: "deeplabv3-mobilenet", output: "mask", cases: [image(256)] };
const vit: ModelCases = { name: "vit-base", output: "logits", cases: [{}] };
const gpt2 = { name: "gpt2-kv-topk", output: "logits" };
/** The model lets onnxruntime round its activations to 8 bits, in each of 22 layers. */
const tinyLlama = { name: "tinyllama-genai-int4", layers: 22, output: "logits", allowedError: 0.1 };

/** onnxruntime-web stumbles on these two on WebGPU. */
const isTypical = ({ key }: ComparedRow): boolean => !/resnet|whisper/.test(key);

const generation: readonly Case[] = [text(128), { ...text(128), tokens: 64 }];
const shortGeneration: readonly Case[] = [{ ...text(16), tokens: 16 }];

const onWebGpu: readonly ModelCases[] = [
  { ...bert, cases: [text(32), text(384), text(128, 16)] },
  { ...tinyLlama, cases: generation },
  { ...gpt2, cases: generation },
  vit,
  deeplab,
  // Its boxes change places wherever two scores all but tie.
  { name: "rtdetr-r18", output: "scores", cases: [image(640)] },
  resnet,
  { name: "whisper-tiny", output: "logits", cases: [text(4)] },
];

const onProcessor: readonly ModelCases[] = [
  { ...bert, cases: [text(32)] },
  resnet,
  deeplab,
  vit,
  { ...gpt2, cases: shortGeneration },
  { ...tinyLlama, cases: shortGeneration },
];

/**
 * In a short sample, one side's threads would still be waking while the other's still spin. A token
 * of TinyLlama is long enough as it is.
 */
const onThreads: readonly ModelCases[] = onProcessor.map((model) => ({
  ...model,
  cases: model.cases.map((one) =>
    model.name === gpt2.name ? { ...one, tokens: 320 } : { ...one, sampleMicros: 600_000 },
  ),
}));

/** onnxruntime-web takes seconds for its token on a processor, which would hide the other rows. */
const withoutTinyLlama: Target = {
  name: "without TinyLlama",
  where: ({ key }) => !key.startsWith("tinyllama"),
};

export const modelSuites: readonly Suite[] = [
  modelSuite({
    name: "browser-models",
    place: "chromium",
    models: onWebGpu,
    targets: [
      { atLeast: 1.5, worst: 1 },
      {
        name: "without ResNet-50 and Whisper",
        atLeast: 3,
        where: isTypical,
      },
      { name: "a TinyLlama token", atLeast: 3, where: ({ key }) => /^tinyllama.*tokens/.test(key) },
      {
        name: "over graph capture, without those two",
        atLeast: 1.5,
        where: (row) => row.capturedMicros !== undefined && isTypical(row),
        against: ({ capturedMicros }) => capturedMicros,
      },
    ],
  }),
  memorySuite("model-memory", onWebGpu),
  modelSuite({
    name: "wasm-models",
    place: { backend: "wasm", against: "onnxruntime", threads: 1 },
    models: onProcessor,
    targets: [{ atLeast: 1.3 }, withoutTinyLlama],
  }),
  modelSuite({
    name: "wasm-models-8-threads",
    place: { backend: "wasm", against: "onnxruntime", threads: 8 },
    models: onThreads,
    targets: [{ atLeast: 1 }, withoutTinyLlama],
  }),
  modelSuite({
    name: "cuda-models",
    place: { backend: "cuda", against: "pytorch" },
    models: [{ ...bert, cases: [text(32), text(384)] }, resnet, vit],
    targets: [{ atLeast: 1 }],
  }),
];
