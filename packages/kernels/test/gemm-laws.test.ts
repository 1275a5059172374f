import { type Family, gemmFamily, resolveKernel } from "@kernelpick/kernels";
import { type GemmProblem, gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../test/devices.js";

describeEachDevice(["cuda", "webgpu", "wasm"], (device) => {
  const untuned = (problem: GemmProblem) =>
    gemmFamily.defaults(problem, device.info)[0] ?? expect.unreachable();
  const half = gemm({ m: 1, n: 1, k: 4, type: "f16" });

  test.skipIf(gemmFamily.refusal(half, device.info))("f16 is summed in f32", async () => {
    // In f16 the first two products already overflow.
    const inputs = { a: { values: [256, 256, -256, -256] }, b: { values: [200, 200, 200, 200] } };
    const checks = () => [{ name: "large products", inputs, outputs: { c: { values: [0] } } }];
    expect(await expectCorrect(device, { ...gemmFamily, checks }, untuned(half), half)).toBe(0);
  });

  test("with beta 0, a C that is full of NaN gives none", async () => {
    // Verification starts every output that is not read as NaN.
    const problem = gemm({ m: 17, n: 19, k: 5 });
    expect(await expectCorrect(device, gemmFamily, untuned(problem), problem)).toBeLessThan(1e-6);
  });

  test.for(["relu", "gelu", "geluTanh", "silu"])("%s passes a NaN on", async (activation) => {
    // One column is written element by element, and the other in vectors.
    for (const m of [3, 4]) {
      const problem = gemm({ m, n: 1, k: 1, activation });
      const values = [Number.NaN, 16, -Number.NaN, 32].slice(0, m);
      const outputs = { c: { values, tolerance: { absolute: 1e-4, relative: 0 } } };
      const checks = () => [
        { name: "NaN", inputs: { a: { values }, b: { values: [1] } }, outputs },
      ];
      await expectCorrect(device, { ...gemmFamily, checks }, untuned(problem), problem);
    }
  });

  test("a kernel that claims a fixed order gives the same bits on every run", async () => {
    const problem = gemm({ m: 24, n: 3, k: 20_000 });
    const choice = untuned(problem);
    const againstItself: Family<GemmProblem> = {
      ...gemmFamily,
      async checks(_, seed, execute) {
        const [{ inputs } = expect.unreachable()] = await gemmFamily.checks(problem, seed);
        const first = await execute?.(choice, inputs);
        const outputs = { c: { values: first?.c ?? [] } };
        return Array(4).fill({ name: "an earlier run's inputs", inputs, outputs });
      },
    };
    expect(resolveKernel(gemmFamily, choice).deterministic).toBe(true);
    expect(await expectCorrect(device, againstItself, choice, problem)).toBe(0);
  });
});
