import { gemmFamily } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { formatProblem, gemm } from "@kernelpick/problem-key";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { denseProblems, drawKernel, edgeProblems, quantisedProblems } from "./gemm-cases.js";

const types = [
  { type: "f32" },
  { type: "f32" },
  { type: "f16" },
  { type: "bf16" },
  { type: "f16", typeC: "f32" },
];
const variants = [
  { variant: "wgslTiled", most: { m: 150, n: 90, k: 400 } },
  { variant: "wgslThin", most: { m: 150, n: 10, k: 3000 } },
  { variant: "wgslDirect", most: { m: 30, n: 20, k: 60 } },
];

/** The same device, claiming less than it has. */
function restricted(device, { limits, ...changes }) {
  const info = { ...device.info, ...changes, limits: { ...device.info.limits, ...limits } };
  return new Proxy(device, {
    get: (target, key) => (key === "info" ? info : target[key]?.bind(target)),
  });
}

/** What WebGPU's compatibility mode guarantees. */
const barest = {
  features: [],
  subgroupMin: 0,
  subgroupMax: 0,
  limits: { threadsPerGroup: 128, sharedBytesPerGroup: 16384, bindings: 8, bindingBytes: 2 ** 27 },
};

describeEachDevice(["webgpu"], (device) => {
  // A software driver takes seconds to compile each kernel. KERNELPICK_RUNS asks for more.
  const numRuns = Number(process.env.KERNELPICK_RUNS ?? (device.info.software ? 2 : 15));

  for (const { variant, most } of variants) {
    test.each([
      ["any problem", denseProblems(types, most), 2 * numRuns],
      ["4-bit weights", quantisedProblems(most), numRuns],
    ])(`any ${variant} kernel is right on %s`, async (_, problems, runs) => {
      const devices = fc.constantFrom(device, restricted(device, barest));
      const property = fc.asyncProperty(problems, devices, fc.nat(), async (problem, on, seed) => {
        await expectCorrect(on, gemmFamily, drawKernel(variant, problem, on.info, seed), problem);
      });
      await fc.assert(property, { numRuns: runs, endOnFailure: true, unbiased: true });
    });
  }

  for (const problem of edgeProblems) {
    test(`the default kernels are right on ${formatProblem(problem)}`, async () => {
      const choices = gemmFamily.defaults(problem, device.info);
      for (const choice of [choices[0], choices.at(-1)]) {
        await expectCorrect(device, gemmFamily, choice, problem);
      }
    });
  }

  test.each([
    { m: 257, n: 3, k: 70 },
    { m: 100, n: 104, k: 96, transA: "T", beta: 1, bias: true },
    { m: 151, n: 141, k: 7, type: "bf16", beta: 1 },
    { m: 300, n: 2, k: 256, typeA: "q4", zeroPoints: true, bias: true },
  ])("an operand longer than a binding is spread over several: %o", async (fields) => {
    const narrow = restricted(device, {
      ...barest,
      limits: { ...barest.limits, bindingBytes: 2 ** 15 },
    });
    const problem = gemm(fields);
    const [choice] = gemmFamily.defaults(problem, narrow.info);
    expect(Object.keys(choice.parameters).join()).toContain("windows");
    await expectCorrect(narrow, gemmFamily, choice, problem);
  });

  test("under default limits, the last resort serves every size whose buffers can exist", () => {
    const { info } = restricted(device, barest);
    const { variant, parameters } = gemmFamily.defaults(gemm({ m: 4, n: 4, k: 4 }), info).at(-1);
    const predicate = gemmFamily.variants
      .find(({ name }) => name === variant)
      .predicate(parameters);
    for (const [m, n, k] of [
      [50257, 1, 768],
      [8192, 8192, 8192],
      [1, 1, 2 ** 26],
      [3, 5, 0],
    ]) {
      expect(holds(predicate, { ...gemm({ m, n, k }), device: info })).toBe(true);
    }
  });

  test("what it cannot address or has no arithmetic for is refused", () => {
    const { info } = restricted(device, barest);
    expect(gemmFamily.refusal(gemm({ m: 2 ** 16, n: 2 ** 15, k: 1 }), info)).toContain("2^31");
    expect(gemmFamily.refusal(gemm({ m: 2 ** 15, n: 2 ** 15, k: 1 }), info)).toContain(
      "these sizes",
    );
    expect(gemmFamily.refusal(gemm({ m: 4, n: 4, k: 4, type: "f64" }), info)).toContain("f64");
  });
});
