import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import {
  graphNode,
  initializer,
  input,
  int64Bytes,
  modelFile,
  storedIn,
} from "../../../packages/shape-inference/test/encode.js";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";

const example = fileURLToPath(new URL("../../../examples/gpt2-kv-topk.onnx", import.meta.url));
const total = "total_sequence_length=past_sequence_length+sequence_length";

/** Writes files into one folder, and gives their paths. */
function write(files) {
  const folder = scratchFolder();
  return Object.entries(files).map(([name, contents]) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  });
}

test("shapes keeps the symbols that are not bound", async () => {
  const dims = ["--dim", "batch_size=2", "--dim", "sequence_length=1"];
  const { tensors } = await kernelpickJson("shapes", example, ...dims);
  expect(tensors["present.1.key"]).toEqual({
    dtype: "FLOAT",
    shape: [2, 12, "past_sequence_length + 1", 64],
  });
});

test("shapes takes inputs' values, and lists costs", async () => {
  const [model, values] = write({
    "model.onnx": modelFile([
      input("x", 1, ["n", 8]),
      ...["from", "to"].map((name) => input(name, 7, [1])),
      graphNode("Slice", ["x", "from", "to"], ["y"]),
      graphNode("Relu", ["y"], ["__proto__"]),
    ]),
    "values.json": '\uFEFF{"from": [2], "to": ["9223372036854775807"]}',
  });
  const found = await kernelpickJson(
    "shapes",
    model,
    "--values",
    values,
    "--dim",
    "n=5",
    "--costs",
  );
  expect(Object.entries(found.tensors).at(-1)).toEqual([
    "__proto__",
    { dtype: "FLOAT", shape: [3, 8] },
  ]);
  expect(found.nodes.at(-1)).toMatchObject({ operator: "Relu", flops: 24, bytes: 192 });
});

test("an unknown operator is named, and its declared output believed unless told not to", async () => {
  const declared = [13, input("y", 1, [7])[1]];
  const [model] = write({
    "model.onnx": modelFile([input("x", 1, [3]), graphNode("Magic", ["x"], ["y"]), declared]),
  });
  const { stdout, stderr } = await kernelpick("shapes", model);
  expect(stdout).toMatch(/^y +FLOAT +\[7\]$/m);
  expect(stderr).toBe("warning: operator Magic is unknown\n");
  const { tensors } = await kernelpickJson("shapes", model, "--ignore-declared");
  expect(tensors.y).toEqual({ dtype: null, shape: null });
});

test("both commands read a small constant from beside the model", async () => {
  const [model] = write({
    "model.onnx": modelFile([
      input("x", 1, [24]),
      initializer("target", 7, [2], ...storedIn("data.bin")),
      initializer("w", 1, [8, 500], ...storedIn("absent.bin")),
      graphNode("Reshape", ["x", "target"], ["y"]),
      graphNode("MatMul", ["y", "w"], ["z"]),
    ]),
    "data.bin": int64Bytes(3, 8),
  });
  expect((await kernelpickJson("shapes", model)).tensors.z.shape).toEqual([3, 500]);
  expect((await kernelpickJson("problems", model)).problems[0].key).toBe("gemm:m=500,n=3,k=8");
});

test("problems reports a model's cases together and each by itself", async () => {
  const { problems, cases } = await kernelpickJson(
    ...["problems", example, "--dim", "batch_size=1", "--dim", total],
    ...["--case", "sequence_length=1,past_sequence_length=1..64@200"],
    ...["--case", "sequence_length=16,past_sequence_length=0"],
  );
  const counts = Object.fromEntries(problems.map(({ key, count }) => [key, count]));
  expect(counts).toMatchObject({
    "gemm:m=50257,n=1,k=768": 200,
    "gemm:m=3072,n=16,k=768,bias=true,activation=geluTanh": 2,
    "topk:n=50257,k=50": 201,
  });
  expect(cases).toHaveLength(2);
});

test("bad input ends with exit code 2 and the cause", async () => {
  const [cut, list] = write({
    "cut.onnx": readFileSync(example).subarray(0, 5000),
    "list.json": "[1]",
  });
  for (const [words, message] of [
    [["shapes", example, "--dim", "batch=1"], "symbols are batch_size, sequence_length"],
    [["shapes", example, "--dim", "batch_size=1..8"], "takes one value"],
    [["shapes", example, "--values", list], "must map inputs' names"],
    [["shapes", cut], "cut short"],
    [["shapes", `${cut}.absent`], "cannot read"],
    [["problems", example, "--dim", "batch_size=1"], "symbols are batch_size, sequence_length"],
  ]) {
    const { code, stdout, stderr } = await kernelpick(...words);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(message);
  }
});
