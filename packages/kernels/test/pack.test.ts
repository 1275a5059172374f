import { builtInFamilies, gemmFamily } from "@kernelpick/kernels";
import { gemm, packSchema } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { packedPatterns } from "../src/operations/pack/reference.js";

const packFamily = builtInFamilies.find(({ name }) => name === "pack");
const shapes = [
  { m: 64, k: 128, blockSize: 128 },
  { m: 131, k: 200, blockSize: 16, zeroPoints: true, type: "bf16" },
  { m: 70, k: 300, blockSize: 256, zeroPoints: true, type: "f16", typeA: "q8" },
  { m: 1, k: 96, typeA: "q8" },
];

describeEachDevice(["wasm", "cuda"], (device) => {
  test.each(shapes)("%o is packed as the products' checks pack it", async (fields) => {
    const problem = packSchema.make(fields);
    await expectCorrect(device, packFamily, packFamily.defaults(problem, device.info)[0], problem);
  });
});

test.each(shapes)("the results for %o are as long as a product's operands", (fields) => {
  const product = gemm({ typeA: "q4", ...fields, n: 1, weightLayout: "packed" });
  const results = packFamily
    .operands(packSchema.make(fields))
    .filter((of) => of.access === "write");
  const lengths = (operands) => operands.map(({ type, length }) => [type, length]);
  expect(lengths(gemmFamily.operands(product).slice(0, results.length))).toEqual(lengths(results));
});

test("a packed word holds one register of a fragment under each mask", () => {
  // Row 0 counts the depths 0 to 15, and row 1 counts down.
  const row = (number) =>
    Array.from({ length: 8 }, (_, at) => number(2 * at) + 16 * number(2 * at + 1));
  const a = { values: [...row((depth) => depth), ...row((depth) => 15 - depth)] };
  const weights = { m: 2, k: 16, type: "f32", typeA: "q4", blockSize: 16, zeroPoints: false };
  const { values } = packedPatterns(weights, { a }, 2, Uint32Array.of(0)).a;
  const words = new Uint32Array(Uint8Array.from(values).buffer);
  // The first words of lanes 0 and 1.
  expect([words[0], words[4]]).toEqual([0x69e178f0, 0x4bc35ad2]);
});

test("only quantised weights are packed, in blocks that a product takes", () => {
  expect(gemm({ m: 64, n: 1, k: 128, weightLayout: "packed" }).weightLayout).toBe("rows");
  expect(() => packSchema.make({ m: 64, k: 96, blockSize: 48 })).toThrow("a power of two");
});

describeEachDevice(["wasm", "webgpu"], (device) => {
  test("a product of packed weights has no kernel", () => {
    const { info } = device;
    const problem = gemm({ m: 64, n: 1, k: 128, typeA: "q4", weightLayout: "packed" });
    expect(gemmFamily.defaults(problem, info)).toEqual([]);
    expect(gemmFamily.refusal(problem, info)).toContain("packed weights are for CUDA");
  });
});
