import type { PackProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { drawValues, seededRandom } from "../../random.js";
import { drawSmall } from "../../toolkit/portable/checks.js";
import { packedNames, packKernels } from "./kernels.js";
import { packedPatterns } from "./reference.js";

/** Puts block-quantised weights into the order that CUDA's tensor cores take. */
export const packFamily: Family<PackProblem> = {
  ...packKernels,
  variants: packKernels.variants.filter(({ name }) => name.endsWith("scalar")),
  checks(problem, seed) {
    const random = seededRandom(seed);
    const drawByte = (): number => Math.floor(256 * random());
    const given = packKernels.tensors(problem).filter(({ access }) => access === "read");
    const inputs = Object.fromEntries(
      given.map((of) => [
        of.name,
        { values: of.type === "u8" ? drawValues(of.length, drawByte) : drawSmall(of, random) },
      ]),
    );
    const pairs = new Uint32Array(Math.ceil(problem.m / 2)).map((_, pair) => pair);
    const packed = Object.entries(packedPatterns(problem, inputs, problem.m, pairs));
    const outputs = Object.fromEntries(packed.map(([name, values]) => [packedNames[name], values]));
    return [{ name: "random", inputs, outputs }];
  },
};
