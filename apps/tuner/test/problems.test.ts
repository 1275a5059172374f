import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { kernelpick, kernelpickJson, scratchFolder } from "../../../test/command.js";
import { dataPath, lacksData } from "../../../test/data.js";

const example = fileURLToPath(new URL("../../../examples/transformer-layer.csv", import.meta.url));

test("files and texts are listed together, whatever the file is called", async () => {
  const path = join(scratchFolder(), "model.onnx");
  writeFileSync(path, "rocblas-bench -f gemm -m 8 -n 4 -k 2\nrocblas-bench -f axpy -n 8\n");
  const listing = await kernelpickJson(
    "problems",
    path,
    "gemm:m=8,n=4,k=2@2",
    "gemm:m=8,n=4,k=2,type=i8",
    "blur:key=1",
  );
  expect(listing.problems).toMatchObject([
    { key: "gemm:m=8,n=4,k=2", op: "gemm", count: 3, supported: true, m: 8, n: 4, k: 2, lda: 8 },
    { key: "gemm:m=8,n=4,k=2,type=i8", supported: false, reason: expect.stringContaining("i8") },
    { key: "blur:key=1", supported: false },
  ]);
  expect(listing.skipped).toMatchObject([{ source: `${path}:2`, reason: '"axpy" is not a GEMM' }]);
  expect(listing.tunableShare).toBe(0.75);
});

test("the example can be tuned whole, in another type too", async () => {
  const { code, stdout, stderr } = await kernelpick("problems", example, "--set", "type=f16");
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("gemm:m=768,n=1,k=256,type=f16,transA=T");
  expect(stdout).toContain("8 of 8 distinct problems can be tuned: 100.0% of the flops.");
});

test.skipIf(lacksData)("a gzipped model is listed whole, and case by case", async () => {
  const path = join(scratchFolder(), "bert");
  writeFileSync(path, gzipSync(readFileSync(dataPath("onnx/models/bert-base.onnx"))));
  const cases = ["--case", "sequence_length=8@3", "--case", "sequence_length=64"];
  const listing = await kernelpickJson("problems", path, "--dim", "batch_size=1", ...cases);
  const pooler = "gemm:m=768,n=1,k=768,transA=T,bias=true";
  const counts = ({ problems }) =>
    problems.filter(({ key }) => key === pooler).map(({ count }) => count);
  expect([listing, ...listing.cases].map(counts)).toEqual([[4], [3], [1]]);
});

test.each([
  [["gemm:m=8,n=x,k=2"], 'n must be a whole number of at least 0, not "x"'],
  [["absent.csv"], "absent.csv is neither a file nor a problem"],
  [["."], ". is a folder; name a file in it"],
  [["fft:n=8", "--set", "type"], "Expected field=value"],
  [["fft:n=8", "--dim", "n=4"], "no input is a model"],
])("%j is bad input", async (words, message) => {
  const { code, stdout, stderr } = await kernelpick("problems", ...words, "--json");
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a kernel's module brings its problems, which can be tuned", async () => {
  const module = fileURLToPath(new URL("../../../examples/softmax.tune.mjs", import.meta.url));
  const { problems } = await kernelpickJson("problems", module);
  expect(problems.length).toBeGreaterThan(0);
  for (const problem of problems) {
    expect(problem).toMatchObject({
      key: expect.stringMatching(/^softmax:columns=/),
      supported: true,
    });
  }
});

test("matmul is pointed to the row-major GEMM", async () => {
  const { code, stderr } = await kernelpick("tune", "matmul:m=8,n=8,k=8");
  expect([code, stderr]).toEqual([2, expect.stringContaining("write gemm: with order=row")]);
});

test("a Hugging Face config takes --tokens and --tp", async () => {
  const path = join(scratchFolder(), "config.json");
  const sizes = { n_embd: 64, n_layer: 2, n_head: 4, vocab_size: 100 };
  writeFileSync(path, JSON.stringify({ model_type: "gpt2", torch_dtype: "float16", ...sizes }));
  const { problems } = await kernelpickJson("problems", path, "--tokens", "1,8", "--tp", "2");
  expect(problems.filter(({ m }) => m === 96)).toMatchObject([
    { key: "gemm:m=96,n=1,k=64,type=f16,bias=true", count: 2, supported: true },
    { key: "gemm:m=96,n=8,k=64,type=f16,bias=true", count: 2, supported: true },
  ]);
});
