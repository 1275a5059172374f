import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/command.js";
import { writeTorchPackage } from "../../src/export/torch-package.js";
import { device, lacksPyTorch, writeRecorder } from "./package.js";
import { selectorFor } from "./selector.js";

const selector = selectorFor(
  [64, 512, 4096].map((n) => `gemm:m=4096,n=${n},k=4096,type=bf16,transA=T`),
  device,
);

test("the sources are whole, and what they share is stored once", async () => {
  const folder = join(scratchFolder(), "tuned");
  await writeTorchPackage(folder, selector, "selector.json");
  const { parts, sources } = JSON.parse(readFileSync(join(folder, "sources.json"), "utf8"));
  const texts = sources.map((list) =>
    list
      .split(" ")
      .map((at) => parts[at])
      .join("\n\n"),
  );
  for (const kernel of selector.kernels.filter(({ vendor }) => !vendor)) {
    expect(texts).toContain(resolveKernel(gemmFamily, kernel).source);
  }
  expect(parts.join("").length).toBeLessThan(texts.join("").length / 2);
});

test.skipIf(lacksPyTorch)("the pointwise samples are what the package's Python makes", async () => {
  const cwd = scratchFolder();
  writeRecorder(cwd);
  const script = fileURLToPath(new URL("pointwise_samples.py", import.meta.url));
  const env = { ...process.env, PYTHONPATH: cwd };
  const printed = execFileSync(process.env.KERNELPICK_PYTHON, [script], { env });
  await expect(String(printed)).toMatchFileSnapshot("../../python/pointwise-samples.txt");
});

test("TopK's kernels only store to their indices, which have PyTorch's 64 bits", async () => {
  const folder = join(scratchFolder(), "tuned");
  const problems = ["n=700,k=5", "rows=4096,n=64,k=8", "n=128256,k=50", "n=1000000,k=20000"];
  const texts = problems.map((fields) => `topk:${fields}`);
  await writeTorchPackage(folder, selectorFor(texts, device), "selector.json");
  const { parts } = JSON.parse(readFileSync(join(folder, "sources.json"), "utf8"));
  const uses = parts.join("\n").match(/\S+ indices\b(\[\w+\] =)?|indices\[.*/g);
  expect([...new Set(uses)].sort()).toEqual([
    "indices[at] = ~tag;",
    "u64* indices",
    "values, indices",
  ]);
});

test("a folder that Python could not import, or that holds other code, is refused", async () => {
  const write = (folder: string) => writeTorchPackage(folder, selector, "selector.json");
  const folder = join(scratchFolder(), "tuned");
  await expect(write(`${folder}-2`)).rejects.toThrow("cannot import a package called tuned-2");
  await write(folder);
  await write(folder);
  const mine = join(folder, "mine");
  mkdirSync(mine);
  writeFileSync(join(mine, "__init__.py"), "mine");
  await expect(write(mine)).rejects.toThrow("holds other Python files");
  expect(readFileSync(join(mine, "__init__.py"), "utf8")).toBe("mine");
});
