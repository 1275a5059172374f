import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { builtInFamilies, hasKernelFor } from "@kernelpick/kernels";
import { fieldsOf, lower, rehearse, sizeOf } from "@kernelpick/lowering";
import { builtInSchemas, packSchema } from "@kernelpick/problem-key";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";
import { runSteps } from "./graphs.js";

const read = (file) => readFileSync(dataPath("onnx/models", file));
const names = lacksData
  ? []
  : readdirSync(dataPath("onnx/models")).flatMap((file) => file.match(/^(.*)\.onnx$/)?.[1] ?? []);

/** The kernels that show that a model's patterns were found. */
const expected = {
  "bert-base": { attention: 12, norm: 25, gemm: 49, elementwise: 3 },
  "bert-int8": { attention: 2, gemm: 9 },
  "bert-ort-fused": { attention: 2, norm: 5, gemm: 9 },
  "deeplabv3-mobilenet": { conv: 70 },
  "gpt2-kv-topk": { attention: 2, norm: 5, gemm: 9, scatter: 0 },
  "light-resnet50": { conv: 53, elementwise: 0 },
  "rtdetr-r18": { attention: 3, scatter: 0 },
  "tinyllama-genai-int4": { attention: 2, norm: 5, gemm: 9 },
  "tinyllama-kv": { attention: 2, norm: 5, gemm: 9, reduce: 0 },
  "tinyllama-kv-dynamo": { attention: 2, norm: 5, gemm: 9, reduce: 0 },
  "vit-base": { attention: 2, gemm: 9, elementwise: 3 },
  "vit-base-opset23": { attention: 2, gemm: 9, elementwise: 3 },
  "whisper-tiny": { attention: 6, fft: 1, softmax: 0 },
};

describe.skipIf(lacksData)("the models in the data", () => {
  test("a target that packs weights has each product read what a constant step made", () => {
    const model = decodeModel(read("tinyllama-genai-int4.onnx"));
    const { plan } = lower(model, { runs: hasKernelFor, packsWeights: () => true }).first;
    const packings = plan.steps.filter(({ op }) => op === "pack");
    const products = runSteps(plan).filter(({ op }) => op === "gemm");
    expect(runSteps(plan).filter(({ op }) => op === "pack")).toEqual([]);
    expect(products.map(({ fields }) => fields.weightLayout)).toEqual(Array(9).fill("packed"));
    expect(products.map(({ operands }) => operands.a)).toEqual(
      packings.map(({ operands }) => operands.packedA),
    );
    const family = builtInFamilies.find(({ name }) => name === "pack");
    for (const step of packings) {
      for (const { name, length } of family.operands(packSchema.make(fieldsOf(step, {})))) {
        expect(step.operands[name].storage.length, name).toBe(length);
      }
    }
  });

  test.each(names)("%s is lowered once for all its recorded sizes", (name) => {
    const program = lower(decodeModel(read(`${name}.onnx`)), { runs: hasKernelFor });
    const { plan } = program.first;
    for (const { dims, tensors } of JSON.parse(gunzipSync(read(`${name}.expected.json.gz`))).runs) {
      expect(rehearse(program, dims).stages[0] === program.first).toBe(true);
      const sizes = {
        ...dims,
        ...Object.fromEntries(plan.caches.map(({ capacity }) => [capacity, 256])),
      };
      for (const step of runSteps(plan)) builtInSchemas.make(step.op, fieldsOf(step, sizes));
      for (const { name: output, shape } of plan.outputs.filter((each) => tensors[each.name])) {
        expect(
          shape.map((extent) => sizeOf(extent, sizes)),
          output,
        ).toEqual(tensors[output].shape);
      }
    }
    const count = (op) => runSteps(plan).filter((step) => step.op === op).length;
    const counts = expected[name] ?? {};
    expect(Object.fromEntries(Object.keys(counts).map((op) => [op, count(op)]))).toEqual(counts);
    const gated = plan.steps.filter(({ fields }) => fields.activation === "swiglu");
    expect(gated.length).toBe(name.startsWith("tinyllama") ? 2 : 0);
    if (!/kv|genai/.test(name)) return;
    expect(plan.caches.length).toBe(4);
    const attention = plan.steps.find(({ op }) => op === "attention");
    expect(attention.fields.kvHeads).toBe(name.startsWith("gpt2") ? 12 : 4);
  });
});
