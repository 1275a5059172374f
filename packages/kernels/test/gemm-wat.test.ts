import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { formatProblem, gemm } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { denseProblems, drawKernel, edgeProblems } from "./gemm-cases.js";

const types = [{ type: "f32" }, { type: "f64" }];
const largeProblems = [
  { m: 4100, n: 3, k: 9, beta: 1, bias: true },
  { m: 4100, n: 3, k: 9, transA: "T", transB: "T", activation: "relu" },
  { m: 9, n: 2000, k: 300, beta: -2, batch: 2, bias: true, activation: "gelu" },
  { m: 33, n: 9, k: 50, type: "tf32" },
].map((fields) => gemm(fields));

describeEachDevice(["wasm"], (device) => {
  test.each([
    ["watPacked", { m: 210, n: 40, k: 300 }],
    ["watThin", { m: 70, n: 9, k: 70 }],
  ])("any %s kernel is right on any problem", async (variant, most) => {
    const property = fc.asyncProperty(
      denseProblems(types, most),
      fc.nat(),
      async (problem, seed) => {
        await expectCorrect(
          device,
          gemmFamily,
          drawKernel(variant, problem, device.info, seed),
          problem,
        );
      },
    );
    await fc.assert(property, { numRuns: 80, endOnFailure: true });
  });

  for (const problem of [...edgeProblems, ...largeProblems]) {
    test(`the default kernels are right on ${formatProblem(problem)}`, async () => {
      const choices = gemmFamily.defaults(problem, device.info);
      expect(choices).not.toEqual([]);
      for (const choice of choices) await expectCorrect(device, gemmFamily, choice, problem);
    });
  }

  test("an engine without relaxed SIMD is never offered it, and the last resort never uses it", () => {
    const problem = gemm({ m: 64, n: 2, k: 64, activation: "gelu" });
    const plain = { ...device.info, features: ["simd"] };
    const choices = [
      ...gemmFamily.defaults(problem, plain),
      gemmFamily.defaults(problem, device.info).at(-1),
      ...[1, 2, 3].flatMap((seed) =>
        ["watPacked", "watThin"].map((name) => drawKernel(name, problem, plain, seed)),
      ),
    ];
    for (const choice of choices)
      expect(resolveKernel(gemmFamily, choice).source).not.toContain("relaxed");
  });

  test("what it cannot address or has no arithmetic for is refused", () => {
    expect(gemmFamily.refusal(gemm({ m: 2 ** 16, n: 2 ** 15, k: 1 }), device.info)).toContain(
      "2^31",
    );
    expect(gemmFamily.refusal(gemm({ m: 4, n: 4, k: 4, type: "f16" }), device.info)).toContain(
      "f16",
    );
  });
});
