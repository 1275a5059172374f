import { type Family, resolveKernel } from "@kernelpick/kernels";
import { builtInSchemas, type Problem } from "@kernelpick/problem-key";
import { describe, expect, test } from "vitest";
import { describeCudaCompiler, describeEachDevice } from "../../../../test/devices.js";
import { elementwiseFamily } from "../../src/operations/elementwise/family.js";
import { reduceFamily } from "../../src/operations/reduce/family.js";
import { hopper, turing } from "../gemm-cuda-cases.js";
import * as cases from "./cases.js";
import { expectAllCorrect, isSweep } from "./support.js";

const suites = [
  [elementwiseFamily, cases.elementwiseCases],
  [reduceFamily, cases.reduceCases],
].map(([family, problems]) => ({ family: family as Family, problems: problems as Problem[] }));

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  describe.each(suites)("$family.name", ({ family, problems }) => {
    test.each(problems.map((problem) => [builtInSchemas.format(problem), problem] as const))(
      "%s agrees with the reference",
      (_, problem) => expectAllCorrect(device, family, problem),
    );
  });
});

describeCudaCompiler((compiler) => {
  test.each(suites)(
    "$family.name compiles",
    async ({ family, problems }) => {
      for (const [at, problem] of problems.slice(0, isSweep ? 24 : 2).entries()) {
        const card = at % 2 ? turing : hopper;
        const [choice] = family.defaults(problem, card);
        const { source, launches } = resolveKernel(family, choice as never);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    },
    120_000,
  );
});
