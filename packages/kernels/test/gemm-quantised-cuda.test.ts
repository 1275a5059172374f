import { openTestbed } from "@kernelpick/autotune";
import { bindKernel, gemmFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { formatProblem, gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { ampere, hopper, randomChoice, turing } from "./gemm-cuda-cases.js";
import { extremeScales, randomCases, tensorCoreVariants } from "./gemm-quantised-cases.js";

const layer = { m: 4096, k: 4096, type: "bf16", typeA: "q4", blockSize: 128 };
const untuned = (fields, card) => gemmFamily.defaults(gemm({ ...layer, ...fields }), card)[0];

test.each([
  { fields: { n: 1 }, card: hopper, first: "cuda-quantised-mma" },
  { fields: { n: 512 }, card: hopper, first: "cuda-quantised-wgmma" },
  {
    fields: { n: 512, type: "f32", activation: "swiglu" },
    card: hopper,
    first: "cuda-quantised-wgmma",
  },
  { fields: { n: 1, weightLayout: "packed" }, card: hopper, first: "cuda-quantised-mma" },
  {
    fields: { n: 16, weightLayout: "packed", blockSize: 16 },
    card: hopper,
    first: "cuda-quantised-wgmma",
  },
  {
    fields: { n: 512, weightLayout: "packed", type: "f32" },
    card: ampere,
    first: "cuda-quantised-mma",
  },
  { fields: { n: 1, weightLayout: "packed" }, card: turing, first: "cuda-quantised" },
  { fields: { n: 512 }, card: ampere, first: "cuda-quantised-mma" },
  {
    fields: { n: 1, k: 53248, type: "f32", blockSize: 32, weightLayout: "packed" },
    card: ampere,
    first: "cuda-quantised-mma",
  },
  { fields: { n: 512 }, card: turing, first: "cuda-quantised" },
  { fields: { n: 512, blockSize: 16 }, card: hopper, first: "cuda-quantised" },
])("$first leads on $card.architecture for $fields", ({ fields, card, first }) => {
  expect(untuned(fields, card).variant).toBe(first);
});

test.each(tensorCoreVariants)("$name launches within a card's limits", (variant) => {
  const range = { buffer: { bytes: 0, dispose() {} }, offset: 0, bytes: 0 };
  const buffers = new Proxy({}, { get: () => range });
  const cases = [ampere, hopper].flatMap((card) =>
    randomCases(variant, card, 30, seededRandom(1)).map((of) => ({ ...of, card })),
  );
  expect(cases.length).toBeGreaterThan(20);
  for (const { problem, choice, card } of cases) {
    const kernel = resolveKernel(gemmFamily, choice);
    for (const launch of bindKernel(kernel, problem, card).dispatches({ dispose() {} }, buffers)) {
      expect(launch.sharedBytes ?? 0, kernel.name).toBeLessThanOrEqual(
        card.limits.sharedBytesPerGroup,
      );
      expect(launch.block[0], kernel.name).toBeLessThanOrEqual(card.limits.threadsPerGroup);
    }
    expect(variant.estimateMicros(choice.parameters, problem, card)).toBeGreaterThan(0);
  }
});

describeCudaCompiler((compiler) => {
  test.each([
    { card: ampere, fields: { n: 3, type: "f16", zeroPoints: true, activation: "swiglu" } },
    { card: ampere, fields: { n: 3, type: "f32", zeroPoints: true, weightLayout: "packed" } },
    { card: hopper, fields: { n: 16, weightLayout: "packed" } },
    { card: hopper, fields: { n: 64, m: 32000, type: "f32", typeA: "q8", zeroPoints: true } },
  ])(
    "$fields compiles for $card.architecture",
    async ({ card, fields }) => {
      const { source, launches } = resolveKernel(gemmFamily, untuned(fields, card));
      const cubin = Buffer.from(await compiler.compile(source, card.architecture));
      for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
    },
    60_000,
  );
});

describeEachDevice(["cuda"], (device) => {
  const wgmma = tensorCoreVariants.find(({ name }) => name.endsWith("wgmma"));
  test.runIf(device.info.features.includes("wgmma")).each(["f16", "bf16", "f32"])(
    "a tile with one set of sums takes %s scales that are zero, negative or far apart",
    async (type) => {
      const { problem, check } = extremeScales(type, seededRandom(2));
      const [guess] = wgmma.untuned(problem, device.info);
      const wide = { consumersM: 3, consumersK: 1, tileN: 128, resident: 1, sharing: "none" };
      const kernel = resolveKernel(gemmFamily, {
        variant: wgmma.name,
        parameters: { ...guess, ...wide },
      });
      const testbed = await openTestbed(device, { family: gemmFamily, problem, checks: [check] });
      const { fault } = await testbed.verify(kernel);
      testbed.dispose();
      expect(fault).toBeUndefined();
    },
    60_000,
  );

  for (const variant of tensorCoreVariants) {
    const cases = randomCases(variant, device.info, 24, seededRandom(7));
    for (const { problem, choice } of cases) {
      test(`${variant.name} solves ${formatProblem(problem)}`, async () => {
        await expectCorrect(device, gemmFamily, choice, problem);
      }, 60_000);
    }

    test.skipIf(cases.length === 0).each(["f16", "bf16", "f32"])(
      `${variant.name} takes %s scales that are zero, negative or far apart`,
      async (type) => {
        const random = seededRandom(2);
        const { problem, check } = extremeScales(type, random);
        const choice = randomChoice(variant, problem, device.info, random);
        const testbed = await openTestbed(device, { family: gemmFamily, problem, checks: [check] });
        const { fault } = await testbed.verify(resolveKernel(gemmFamily, choice));
        testbed.dispose();
        expect(fault).toBeUndefined();
      },
      60_000,
    );
  }
});
