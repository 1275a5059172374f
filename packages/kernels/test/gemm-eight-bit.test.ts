import { bindKernel, gemmFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace } from "@kernelpick/predicates";
import { formatProblem, gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { ada, ampere, hopper, randomChoice, turing } from "./gemm-cuda-cases.js";
import { byteKinds, randomByteProblem } from "./gemm-eight-bit-cases.js";

const variants = gemmFamily.variants.filter(({ name }) => name.includes("8bit"));
const linear = (fields: object) =>
  gemm({ m: 4096, n: 16, k: 4096, type: "f8", typeC: "bf16", transA: "T", ...fields });
const untuned = (problem, device) =>
  gemmFamily.defaults(problem, device)[0] ?? expect.unreachable(formatProblem(problem));

test.each([
  [{}, ampere, "f8 needs the tensor cores of a CUDA card of sm_89 or later, and this is sm_86"],
  [{}, { ...turing, backend: "webgpu", language: "wgsl" }, "sm_89 or later, and this is webgpu"],
  [{ type: "i8", scales: "row" }, turing, "i8 with scales=row needs the tensor cores"],
  [{ typeC: "f8" }, hopper, "typeC may be bf16, f16, f32"],
  [{ typeA: "bf8" }, hopper, "no kernel multiplies bf8 by f8"],
  [{ type: "bf8" }, hopper, "no kernel multiplies bf8"],
  [{ type: "i8", scales: "block" }, hopper, "scales=block needs type=f8"],
])("%o is refused with its reason", (fields, device, reason) => {
  expect(gemmFamily.refusal(linear(fields), device)).toContain(reason);
});

test.each([
  [{ scales: "block" }, hopper, "cuda-8bit-wgmma"],
  [{ scales: "row", n: 4096 }, hopper, "cuda-8bit-wgmma"],
  [{ scales: "block", n: 4096 }, hopper, "cuda-8bit-wgmma-transposed"],
  [{ scales: "block" }, ada, "cuda-8bit-mma"],
  [{ type: "i8", typeC: "i32", n: 384 }, hopper, "cuda-8bit-wgmma"],
  [{ type: "i8", typeC: "i32", n: 384 }, ampere, "cuda-8bit-mma"],
  [{ type: "i8", typeC: "i32", n: 384 }, turing, "cuda-int8"],
])("%o starts with the best instruction of its card", (fields, device, variant) => {
  expect(untuned(linear(fields), device).variant).toBe(variant);
});

test.each([ada, hopper])("on $architecture every kind has kernels within its limits", (device) => {
  const random = seededRandom(4);
  for (const kind of [...byteKinds, ...byteKinds]) {
    const problem = randomByteProblem(kind, random);
    const tuned = variants.flatMap(
      (variant) => randomChoice(variant, problem, device, random) ?? [],
    );
    for (const choice of [untuned(problem, device), ...tuned]) {
      const space = gemmFamily.variants
        .find(({ name }) => name === choice.variant)
        ?.space(problem, device);
      expect(space && buildSpace(space).contains(choice.parameters)).toBe(true);
      const bound = bindKernel(resolveKernel(gemmFamily, choice), problem, device);
      const range = { buffer: { bytes: 0, dispose() {} }, offset: 0, bytes: 0 };
      const named = [...gemmFamily.operands(problem), ...bound.scratch];
      const buffers = Object.fromEntries(named.map(({ name }) => [name, range]));
      for (const { sharedBytes = 0 } of bound.dispatches({ dispose() {} }, buffers)) {
        expect(sharedBytes).toBeLessThanOrEqual(device.limits.sharedBytesPerGroup);
      }
    }
  }
});

/** A buffer's elements, as a check's pattern lays them out. */
function spelt({ values, axes }) {
  if (!axes) return values;
  const elements: number[] = [];
  const visit = ([axis, ...rest], element, value) => {
    if (!axis) elements[element] = values[value];
    for (let at = 0; at < (axis?.extent ?? 0); at++) {
      const offset = typeof axis.offsets === "number" ? at * axis.offsets : axis.offsets[at];
      visit(rest, element + at * axis.stride, value + offset);
    }
  };
  visit(axes, 0, 0);
  return elements;
}

const [m, n, k] = [260, 3, 300];
/** Where the manual puts the scales of A's element (i, l) and of B's (l, j) in a batch. */
const scaleIndices = {
  tensor: () => [0, 0],
  row: (batch, i, j) => [batch * m + i, batch * n + j],
  block: (batch, i, j, l) => [
    (batch * 3 + (i >> 7)) * 3 + (l >> 7),
    (batch * 3 + (l >> 7)) * n + j,
  ],
};

test.each(Object.keys(scaleIndices))(
  "the checks lay scales=%s out as documented",
  async (scales) => {
    const [{ inputs, outputs }] = await gemmFamily.checks(linear({ m, n, k, batch: 2, scales }), 1);
    const [a, b, scaleA, scaleB] = ["a", "b", "scaleA", "scaleB"].map((name) =>
      spelt(inputs[name]),
    );
    const c = spelt(outputs.c);
    expect(c).toHaveLength(2 * m * n);
    for (const [at, expected] of c.entries()) {
      const [i, j, batch] = [at % m, Math.floor(at / m) % n, Math.floor(at / m / n)];
      let sum = 0;
      for (let l = 0; l < k; l++) {
        const [ofA, ofB] = scaleIndices[scales](batch, i, j, l);
        sum += a[(batch * m + i) * k + l] * scaleA[ofA] * b[(batch * n + j) * k + l] * scaleB[ofB];
      }
      expect(expected).toBeCloseTo(sum, 9);
    }
  },
);

describeCudaCompiler((compiler) => {
  test.each([
    { card: hopper, fields: { scales: "block" } },
    { card: hopper, fields: { scales: "block", n: 4096, bias: true } },
    { card: hopper, fields: { scales: "row", n: 4096, bias: true } },
    { card: hopper, fields: { type: "u8", typeA: "i8", typeC: "f32", zeroPoints: true, n: 64 } },
    { card: hopper, fields: { type: "i8", scales: "row", n: 64 } },
    { card: ada, fields: { scales: "block", transB: "T" } },
    { card: ampere, fields: { type: "i8", scales: "row" } },
  ])(
    "$fields compiles for $card.architecture",
    async ({ card, fields }) => {
      const { source, launches } = resolveKernel(gemmFamily, untuned(linear(fields), card));
      const cubin = Buffer.from(await compiler.compile(source, card.architecture));
      for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
    },
    60_000,
  );
});

describeEachDevice(["cuda"], (device) => {
  const random = seededRandom(9);
  for (const kind of [...byteKinds, ...byteKinds]) {
    for (const variant of variants) {
      const problem = randomByteProblem(kind, random);
      const choice = randomChoice(variant, problem, device.info, random);
      test.skipIf(!choice)(`${variant.name} solves ${formatProblem(problem)}`, async () => {
        await expectCorrect(device, gemmFamily, choice, problem);
      });
    }
  }

  const lacksFp8 = !device.info.features.includes("fp8");
  test.skipIf(lacksFp8).each([
    { m: 0, scales: "block" },
    { k: 0, scales: "block", bias: true },
    { k: 0, scales: "row" },
    { m: 1, n: 1, k: 1, scales: "block" },
    { alpha: 0, beta: 1, scales: "tensor" },
    { m: 64, k: 500_000, scales: "block" },
  ])("every untuned kernel solves %o", async (fields) => {
    for (const choice of gemmFamily.defaults(linear(fields), device.info)) {
      await expectCorrect(device, gemmFamily, choice, linear(fields));
    }
  });

  test.skipIf(!device.info.features.includes("wgmma"))("a pair shares a single step", async () => {
    const paired = untuned(linear({ scales: "block" }), device.info);
    const parameters = {
      ...paired.parameters,
      sharing: "pair",
      resident: 1,
      clusterM: 1,
      clusterN: 1,
    };
    await expectCorrect(
      device,
      gemmFamily,
      { ...paired, parameters },
      linear({ k: 96, scales: "block" }),
    );
  });

  test.skipIf(lacksFp8)("small products are not lost behind a large early sum", async () => {
    // Left in the tensor cores, the first sum of 2^16 would swallow each later product of 1.
    const problem = linear({ m: 1, n: 1, typeC: "f32" });
    const values = Array.from({ length: 4096 }, (_, at) => (at === 0 ? 256 : Number(at >= 128)));
    const outputs = { c: { values: [2 ** 16 + 4096 - 128] } };
    const checks = () => [
      { name: "an outlier", inputs: { a: { values }, b: { values } }, outputs },
    ];
    for (const choice of gemmFamily.defaults(problem, device.info)) {
      expect(await expectCorrect(device, { ...gemmFamily, checks }, choice, problem)).toBe(0);
    }
  });
});
