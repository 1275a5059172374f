import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { attentionFamily, kernelName, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { attention, attentionSchema } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler } from "../../../../test/devices.js";
import { ampere, hopper, turing } from "../gemm-cuda-cases.js";
import { randomCases, randomProblem } from "./cases.js";

const { defaults, refusal, variants } = attentionFamily;

/** What WebGPU guarantees in compatibility mode. */
const leastWebGpu: DeviceInfo = {
  ...turing,
  ...{ backend: "webgpu", language: "wgsl", architecture: "WebGPU", features: [] },
  limits: {
    ...turing.limits,
    threadsPerGroup: 128,
    sharedBytesPerGroup: 16384,
    bindingBytes: 2 ** 27,
  },
};
const processor: DeviceInfo = { ...turing, backend: "wasm", language: "wat", architecture: "wasm" };
const consumerAmpere = {
  ...ampere,
  architecture: "sm_86",
  limits: { ...ampere.limits, sharedBytesPerGroup: 99 * 1024 },
};
const gpus = [turing, ampere, consumerAmpere, hopper, leastWebGpu];

describe("the untuned choices", () => {
  test.each(gpus)("serve every problem on $architecture", (device) => {
    const random = seededRandom(2);
    for (let round = 0; round < 60; round++) {
      const problem = randomProblem(random, 200);
      expect(refusal(problem, device), attentionSchema.format(problem)).toBeUndefined();
    }
  });

  test.each([...gpus, processor])(
    "stay the same while a cache grows, on $architecture",
    (device) => {
      const type = device.language === "cuda" ? "f16" : "f32";
      for (const queries of [1, 4, 256]) {
        const names = [1, 2, 17, 255, 256, 1000, 4097, 30000].map((past) => {
          const sizes = { heads: 32, kvHeads: 4, queries, keys: queries + past, headSize: 64 };
          const [choice] = defaults(attention({ ...sizes, causal: true, type }), device);
          return kernelName(attentionFamily.name, choice);
        });
        expect(new Set(names).size).toBe(1);
      }
    },
  );

  test.each([40, 64, 96, 128, 256])("use the matrix instructions for heads of %i", (headSize) => {
    const first = (queries: number, device: DeviceInfo) =>
      defaults(
        attention({ heads: 32, kvHeads: 8, queries, keys: 999, headSize, type: "bf16" }),
        device,
      )[0].variant;
    expect(first(999, hopper)).toBe("cuda-wgmma");
    expect(first(999, consumerAmpere)).toBe("cuda-mma");
    for (const queries of [1, 16]) expect(first(queries, consumerAmpere)).toBe("cuda-mma-decoding");
  });
});

test("a refusal names its cause", () => {
  const sizes = { queries: 1, keys: 8, headSize: 64 };
  expect(refusal(attention({ ...sizes, headSize: 512 }))).toContain("the most is 256");
  expect(refusal(attention({ ...sizes, type: "f16" }), processor)).toContain("attends in f16");
  expect(refusal(attention({ ...sizes, keys: 2 ** 20 }), leastWebGpu)).toContain("larger than");
});

describeCudaCompiler((compiler) => {
  test.each([
    { name: "cuda-wgmma", card: hopper },
    { name: "cuda-mma", card: ampere },
    { name: "cuda-mma-decoding", card: ampere },
    { name: "cuda-bf16x6", card: ampere },
    { name: "cuda-simt-tiled", card: turing },
    { name: "cuda-simt-decoding", card: turing },
  ])(
    "$name compiles for $card.architecture",
    async ({ name, card }) => {
      const count = process.env.KERNELPICK_SWEEP ? 6 : 1;
      const variant = variants.find((candidate) => candidate.name === name);
      const cases = randomCases(variant, card, { count, largest: 300, random: seededRandom(3) });
      expect(cases).toHaveLength(count);
      for (const { choice } of cases) {
        const { source, launches } = resolveKernel(attentionFamily, choice);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    },
    120_000,
  );
});
