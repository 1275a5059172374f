import { readFileSync } from "node:fs";
import { builtInSchemas, openSchema } from "@kernelpick/problem-key";
import { readWorkload } from "@kernelpick/workloads";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";
import { graphNode, initializer, input, modelFile } from "../../shape-inference/test/encode.js";

const file = (...parts) => ({
  name: "m.onnx",
  content: modelFile([...parts, [12, input("y", 1, [])[1]]]),
});
const layer = (activation) =>
  file(
    graphNode("MatMul", ["x", "w"], ["p"]),
    graphNode(activation, ["p"], ["y"]),
    input("x", 1, ["n", 8]),
    initializer("w", 1, [8, 4]),
  );

async function read(model, options) {
  const warnings = [];
  const workload = await readWorkload([model], { ...options, warn: (text) => warnings.push(text) });
  const keys = workload.entries.map(({ problem }) => builtInSchemas.format(problem));
  return { ...workload, keys, warnings };
}

test("a model gives plain products unless the fused calls are asked for", async () => {
  const dims = ["n=3"];
  expect((await read(layer("Relu"), { dims })).keys).toEqual(["gemm:m=4,n=3,k=8"]);
  expect(await read(layer("Relu"), { dims, fused: true })).toMatchObject({
    keys: ["gemm:m=4,n=3,k=8,activation=relu"],
    skipped: [],
    warnings: [],
  });
});

test("a model that cannot be run is listed unfused, with the reason", async () => {
  const { keys, warnings } = await read(layer("Acos"), { dims: ["n=3"], fused: true });
  expect(keys).toEqual(["gemm:m=4,n=3,k=8"]);
  expect(warnings).toEqual([expect.stringContaining("the operator Acos is not supported")]);
});

test("an input's values decide the calls", async () => {
  const model = file(
    graphNode("TopK", ["x", "k"], ["y", "at"]),
    input("x", 1, [2, 9]),
    input("k", 7, [1]),
  );
  expect((await read(model, { fused: true })).warnings).toEqual([
    expect.stringContaining('the value of "k"'),
  ]);
  for (const fused of [true, false]) {
    expect((await read(model, { fused, values: { k: [4] } })).keys).toEqual([
      "topk:rows=2,n=9,k=4",
    ]);
  }
});

test("a call whose name belongs to a user's kernel is skipped", async () => {
  const schemas = builtInSchemas.with([openSchema("softmax")]);
  const { keys, skipped } = await read(layer("Softmax"), { dims: ["n=3"], fused: true, schemas });
  expect(keys).toEqual(["gemm:m=4,n=3,k=8"]);
  expect(skipped).toMatchObject([{ reason: "softmax is the name of a kernel of your own" }]);
});

describe.skipIf(lacksData)("the models in the data", () => {
  const named = (name) => ({ name, content: readFileSync(dataPath(`onnx/models/${name}.onnx`)) });

  test("BERT's layers count twelve times, and nothing is left out", async () => {
    const { entries, keys, skipped } = await read(named("bert-base"), {
      dims: ["batch_size=1", "sequence_length=32"],
      fused: true,
    });
    const countOf = (key) => entries[keys.indexOf(key)]?.count;
    expect(
      ["gemm:m=2304,n=32,k=768,bias=true", "gemm:m=3072,n=32,k=768,bias=true,activation=gelu"].map(
        countOf,
      ),
    ).toEqual([12, 12]);
    expect(skipped).toEqual([]);
  });

  test("what follows a size that depends on data is named as left out", async () => {
    const { keys, skipped } = await read(named("fasterrcnn-mobilenet"), {
      dims: ["height=64", "width=64"],
      fused: true,
    });
    expect(keys.filter((key) => key.startsWith("conv:")).length).toBeGreaterThan(40);
    expect(skipped.map(({ reason }) => reason)).toEqual([
      "NonZero: runs on the host",
      expect.stringContaining("the rest of the model"),
    ]);
  });
});
