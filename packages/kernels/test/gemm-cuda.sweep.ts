import { gemmFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace } from "@kernelpick/predicates";
import { expect, test } from "vitest";
import { describeCudaCompiler } from "../../../test/devices.js";
import {
  ampere,
  hopper,
  randomCases,
  rareTilings,
  transposedTilings,
  turing,
  variantNamed,
} from "./gemm-cuda-cases.js";

describeCudaCompiler((compiler) => {
  const samples = [
    { name: "cuda-simt", card: turing, count: 2 },
    { name: "cuda-simt", card: hopper, count: 1 },
    { name: "cuda-mma", card: ampere, count: 3 },
    { name: "cuda-wgmma", card: hopper, count: 5 },
    { name: "cuda-bf16x6", card: hopper, count: 2 },
    { name: "cuda-thin", card: turing, count: 1 },
    { name: "cuda-thin", card: hopper, count: 2 },
    { name: "cuda-direct", card: hopper, count: 1 },
    { name: "cuda-universal", card: turing, count: 1 },
  ];
  test.each(samples)(
    "$name compiles for $card.architecture",
    async ({ name, card, count }) => {
      const options = { count, largest: 300, random: seededRandom(3) };
      const cases = randomCases(variantNamed(name), card, options);
      expect(cases).toHaveLength(count);
      for (const { choice } of cases) {
        const { source, launches } = resolveKernel(gemmFamily, choice);
        const cubin = Buffer.from(await compiler.compile(source, card.architecture));
        for (const { entry } of launches) expect(cubin.includes(`.text.${entry}`)).toBe(true);
      }
    },
    120_000,
  );

  test.for([...rareTilings, ...transposedTilings])(
    "$choice.variant offers and compiles $title",
    async ({ problem, choice }) => {
      const space = variantNamed(choice.variant).space(problem, hopper);
      expect(buildSpace(space).contains(choice.parameters)).toBe(true);
      const cubin = await compiler.compile(resolveKernel(gemmFamily, choice).source, "sm_90");
      expect(Buffer.from(cubin).includes(".text.gemm")).toBe(true);
    },
  );
});
