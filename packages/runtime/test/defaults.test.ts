import { builtInFamilies, gemmFamily, kernelName, resolveKernel } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { makeProblem } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { defaultSelector } from "@kernelpick/runtime/defaults";
import { formatSelector, parseSelector } from "@kernelpick/selector";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describedOnly, hopper, offering } from "./selectors.js";

const large = { m: 2048, n: 2048, k: 2048 };

/** Problems of a kernel's own types and layout, at many sizes. */
function* problemsFor({ family, parameters }) {
  const { type, typeC, transA, transB, bias, activation, blockSize, zeroPoints } = parameters;
  const weights = blockSize && { typeA: "q4", blockSize, zeroPoints };
  const layout = { type, typeC, transA, transB, bias, activation, ...weights };
  for (const n of [2048, 512, 64, 16, 4, 1, 2 ** 16]) {
    for (const other of [2048, 64, 8, 1]) {
      if (family === "topk") yield { type, n, k: Math.min(n, other) };
      else for (const k of [2048, 32]) yield { ...layout, m: other, n, k };
    }
  }
}

test("the built-in selector is a valid file, with trees and no table of shapes", () => {
  expect(parseSelector(formatSelector(defaultSelector))).toEqual(defaultSelector);
  expect(new Set(defaultSelector.library.rows.map(({ library }) => library.kind))).toEqual(
    new Set(["tree"]),
  );
});

test("every shipped kernel is still generated, and is accepted on its card", async () => {
  for (const kernel of defaultSelector.kernels) {
    const family = builtInFamilies.find(({ name }) => name === kernel.family);
    const { predicate } = resolveKernel(family, kernel);
    const device = hopper.webgpu;
    const runtime = createRuntime(describedOnly(device), { selector: offering(kernel) });
    const chosen = [];
    for (const fields of problemsFor(kernel)) {
      if (!holds(predicate, { ...makeProblem(family.name, fields), device })) continue;
      chosen.push((await runtime.warmUp(family.name, fields)).kernel);
    }
    expect(chosen).toContain(kernel.name);
  }
});

test("a shipped kernel that wins on a card with wider subgroups is accepted there", async () => {
  const device = { ...hopper.webgpu, vendor: "qualcomm", subgroupMin: 64, subgroupMax: 128 };
  const kernel = defaultSelector.kernels.find(
    ({ family, parameters }) => family === "gemm" && parameters.subgroup === 32,
  );
  const fields = [...problemsFor(kernel)].find((of) =>
    holds(kernel.predicate, { ...makeProblem("gemm", of), device }),
  );
  const runtime = createRuntime(describedOnly(device), { selector: offering(kernel) });
  expect((await runtime.warmUp("gemm", fields)).kernel).toBe(kernel.name);
});

test("a like card gets a learnt kernel", async () => {
  const runtime = createRuntime(describedOnly(hopper.webgpu));
  const types = ["f32", "f16", "bf16"];
  const choices = await Promise.all(
    types.map((type) => runtime.warmUp("gemm", { ...large, type })),
  );
  expect(choices.find(({ via }) => via === "tree")?.explain()).toMatch(/learnt on .*h100/i);
});

test("the trees serve layouts that were never tuned", async () => {
  const runtime = createRuntime(describedOnly(hopper.webgpu));
  const odd = { m: 1001, k: 777, transB: "T", bias: true, activation: "gelu" };
  // Where its configurations are estimated to be slower, a tree gives way to the untuned choice.
  const products = await Promise.all(
    [3, 33, 333, 3333].map((n) => runtime.warmUp("gemm", { ...odd, n })),
  );
  const served = products.find(({ via }) => via === "tree");
  expect(served?.kernel).toMatch(/activation=gelu.*bias=true.*transB=T/);
  expect((await runtime.warmUp("topk", { rows: 8, n: 50257, k: 50 })).via).toBe("tree");
});

test("a tree's kernel is one that a search would try", async () => {
  const device = hopper.webgpu;
  const runtime = createRuntime(describedOnly(device));
  const size = fc.integer({ min: 0, max: 120 }).map((step) => Math.round(1.08 ** step));
  const side = fc.constantFrom("N", "T");
  const type = fc.constantFrom("f32", "f16");
  const fields = fc.record({ m: size, n: size, k: size, transA: side, transB: side, type });
  await fc.assert(
    fc.asyncProperty(fields, async (given) => {
      const { kernel, via } = await runtime.warmUp("gemm", given);
      fc.pre(via === "tree");
      const problem = makeProblem("gemm", { ...given });
      const variant = gemmFamily.variants.find(({ name }) => kernel.startsWith(`gemm.${name}:`));
      const names = Array.from(buildSpace(variant.space(problem, device)), (parameters) =>
        kernelName("gemm", { variant: variant.name, parameters }),
      );
      expect(names).toContain(kernel);
    }),
    { numRuns: 25 },
  );
});

test.for([hopper.cuda, { ...hopper.webgpu, vendor: "apple" }])(
  "$backend on $vendor $architecture gets the portable choice",
  async (device) => {
    const { via } = await createRuntime(describedOnly(device)).warmUp("gemm", large);
    expect(via).toBe("default");
  },
);
