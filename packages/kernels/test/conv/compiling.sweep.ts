import { convFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { expect, test } from "vitest";
import { describeCudaCompiler } from "../../../../test/devices.js";
import { hopper, turing } from "../gemm-cuda-cases.js";
import { isSweep, randomCases, typesFor, variantsIn } from "./cases.js";
import { seed } from "./on-device.js";

describeCudaCompiler((compiler) => {
  test.for(variantsIn("cuda"))("$name compiles", { timeout: 600_000 }, async (variant) => {
    const cards = variant.name === "cudaSimt" ? [hopper, turing] : [hopper];
    for (const card of cards) {
      const types = card === turing ? ["f16"] : typesFor(variant);
      const cases = randomCases(variant, card, seededRandom(seed), types);
      for (let run = 0; run < (isSweep ? 2 : 1); run++) {
        const { source } = resolveKernel(convFamily, cases.next().value.choice);
        expect(
          Buffer.from(await compiler.compile(source, card.architecture)).includes(".text.conv"),
        ).toBe(true);
      }
    }
  });
});
