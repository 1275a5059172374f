import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defaultSelector } from "@kernelpick/runtime/defaults";
import { expect, test } from "vitest";
import { counting, layer, layered, weights } from "../../../packages/inference/test/models.js";
import { commandPath, kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { formatNpy, parseNpy } from "../src/run/npy.js";
import { timeModel } from "../src/tune/time-model.js";

function write(name: string, contents, folder = scratchFolder()) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

function run() {
  const folder = scratchFolder();
  write("w.bin", weights.data, folder);
  return ["run", write("model.onnx", layered({ file: "w.bin" }), folder), "--backend", "wasm"];
}

function npy(fields: string, data: Iterable<number>) {
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(fields.length)}\x00`, "latin1");
  return Buffer.concat([start, Buffer.from(fields), Buffer.from([...data])]);
}

test("run reads inputs of NumPy's default type, and writes the outputs", async () => {
  const x = counting([3, 8]);
  const doubles = new Uint8Array(Float64Array.from(x.data).buffer);
  const file = write("x.npy", npy("{'descr': '<f8', 'shape': (3, 8), }", doubles));
  const out = join(scratchFolder(), "results");
  const result = await kernelpickJson(...run(), "--input", `x=${file}`, "--out", out);
  expect(result).toMatchObject({
    outputs: [{ name: "y", type: "float32", dims: [3, 8], file: join(out, "y.npy") }],
    dispatches: 2,
  });
  expect(parseNpy(readFileSync(join(out, "y.npy"))).values).toEqual(layer(layer(x)).data);
});

test("run seeds the inputs at the sizes given, and profiles", async () => {
  const { stdout } = await kernelpick(...run(), "--dim", "rows=5", "--profile");
  expect(stdout).toMatch(/100% +2 .*gemm:m=8,n=5,k=8/);
  expect(stdout).toMatch(/y +float32 +\[5, 8\]/);
});

test("a tuned model is timed before and after, for each case, even without its weights", async () => {
  const path = write("model.onnx", layered({ file: "absent.bin" }));
  const selector = write("selector.json", JSON.stringify(defaultSelector));
  const flags = { case: ["rows=4..64", "rows=2"], budget: process.uptime() + 150 };
  const time = expect.toSatisfy((micros) => micros > 0);
  expect(await timeModel(path, { selector, backend: "wasm" }, flags, commandPath)).toEqual(
    [16, 2].map((rows) => ({ dims: { rows }, untunedMicros: time, micros: time })),
  );
});

test("a wrong input is bad usage", async () => {
  const file = write("wide.npy", formatNpy(counting([2, 9])));
  const { code, stderr } = await kernelpick(...run(), "--input", `x=${file}`);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/"x".*\[rows, 8\]/)]);
});

test("a .npy file may be big-endian and in Fortran's order", () => {
  const fields = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }";
  const { dims, values } = parseNpy(npy(fields, [0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0]));
  expect([dims, values]).toEqual([
    [2, 3],
    [1, 2, 3, 4, 5, 256],
  ]);
});

test.for([
  [npy("{'descr': '<f4', 'shape': (2,), }", [0, 0, 0, 0]), "takes 8 bytes, and it has 4"],
  [npy("{'descr': '|O', 'shape': (), }", []), "no plain numbers"],
  [npy("{'descr': '<f4', 'shape': (2", []), "header is damaged"],
  [Buffer.from("PK\x03\x04 an archive"), "save one array"],
])("bad .npy file %# is refused", ([file, message]) => {
  expect(() => parseNpy(file)).toThrow(message);
});
