import { gemmFamily, type KernelChoice, resolveKernel } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { formatProblem, type GemmProblem, gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice, expectCorrect } from "../../../test/devices.js";
import { type hopper, turing } from "./gemm-cuda-cases.js";
import { Dice, drawProblems, isSweep } from "./portable/support.js";

const activations = ["none", "none", "relu", "gelu", "silu"];

const integers = drawProblems(8, (dice, at) => {
  const [m, n, k] = [dice.between(1, 70), dice.pick(1, 2, 7, 21), dice.pick(16, 96, 1040, 37, 0)];
  const typeC = dice.pick("i32", "f32");
  return gemm({
    ...{ m, n, k, batch: dice.pick(1, 1, 3), ldc: m + dice.pick(0, 3), typeC },
    ...{ type: at & 1 ? "u8" : "i8", typeA: at & 2 ? "u8" : "i8", zeroPoints: (at & 4) > 0 },
    ...{ transA: dice.pick("T", "T", "T", "N"), transB: dice.pick("N", "N", "N", "T") },
    ...(typeC === "f32" && { alpha: dice.pick(1, 0.5), activation: dice.pick(...activations) }),
    bias: dice.flag(),
  });
}) as GemmProblem[];

function drawWeights(types: string[], layouts = ["rows"]) {
  return drawProblems(10, (dice, at) => {
    const [m, n] = [dice.pick(1, 37, 64, 211), dice.pick(1, 1, 3, 13, 40)];
    const type = dice.pick(...types);
    return gemm({
      ...{ m, n, k: dice.pick(128, 768, 1152, 77, 200), ldc: m + dice.pick(0, 3), type },
      ...{ typeA: at & 1 ? "q8" : "q4", zeroPoints: (at & 2) > 0, typeC: dice.pick(type, "f32") },
      ...{ blockSize: dice.pick(16, 32, 32, 64, 128, 256), transB: dice.pick("N", "N", "N", "T") },
      ...{ alpha: dice.pick(1, 1, -0.5), beta: dice.pick(0, 0, 2), bias: dice.flag() },
      ...{ activation: dice.pick(...activations), weightLayout: layouts[at % layouts.length] },
    });
  }) as GemmProblem[];
}

/** The untuned kernels, and one tuned configuration of each variant that applies. */
function choicesFor(problem: GemmProblem, device: typeof hopper): KernelChoice[] {
  const { random } = new Dice(problem.m + problem.k);
  const tuned = gemmFamily.variants.flatMap((variant) => {
    const definition = variant.language === device.language && variant.space(problem, device);
    const parameters = definition && buildSpace(definition).sample(random);
    const applies = parameters && holds(variant.predicate(parameters), { ...problem, device });
    return applies ? [{ variant: variant.name, parameters }] : [];
  });
  const untuned = gemmFamily.defaults(problem, device);
  expect(untuned.length).toBeGreaterThan(0);
  return device.language === "wat" || isSweep ? [...untuned, ...tuned] : [...untuned];
}

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  const { language } = device.info;
  const layouts = language === "cuda" ? ["packed", "packed", "rows"] : undefined;
  const weights = drawWeights(
    language === "wat" ? ["f32"] : ["f32", "f16", "bf16"],
    layouts,
  ).filter(
    // The dense variants' tests cover those.
    ({ typeA }) => language !== "wgsl" || typeA !== "q4",
  );
  test.each([...integers, ...weights].map((problem) => [formatProblem(problem), problem] as const))(
    "%s agrees with the reference",
    async (_, problem) => {
      for (const choice of choicesFor(problem, device.info)) {
        await expectCorrect(device, gemmFamily, choice, problem);
      }
    },
    60_000,
  );
});

describeCudaCompiler((compiler) => {
  test.each([
    { card: turing, fields: { type: "u8", typeA: "u8", typeC: "f32", zeroPoints: true } },
    { card: turing, fields: { type: "u8", typeA: "i8", typeC: "i32" } },
    { card: turing, fields: { type: "f16", typeA: "q4", zeroPoints: true } },
    { card: turing, fields: { type: "f16", typeA: "q4", weightLayout: "packed" } },
  ])(
    "$fields compiles for $card.architecture",
    async ({ card, fields }) => {
      const problem = gemm({ m: 512, n: 16, k: 512, transA: "T", ...fields });
      const [choice] = gemmFamily.defaults(problem, card);
      const { source } = resolveKernel(gemmFamily, choice as KernelChoice);
      const cubin = Buffer.from(await compiler.compile(source, card.architecture));
      expect(cubin.includes(".text.multiply")).toBe(true);
    },
    60_000,
  );
});

test.each([
  [{ typeC: "i8" }, "no kernel multiplies i8 into i8"],
  [{ typeC: "i32", beta: 1 }, "needs beta=0"],
  [{ typeC: "i32", activation: "relu" }, "needs typeC=f32"],
])("integers with %o are refused", (fields, reason) => {
  expect(gemmFamily.refusal(gemm({ m: 8, n: 8, k: 8, type: "i8", ...fields }))).toContain(reason);
});
