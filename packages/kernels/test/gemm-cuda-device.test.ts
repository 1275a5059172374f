import { verifyKernel } from "@kernelpick/autotune";
import { gemmFamily, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { formatProblem, type GemmProblem, parseProblem } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice, expectCorrect } from "../../../test/devices.js";
import {
  cudaVariants,
  extremeProducts,
  randomCases,
  randomChoice,
  rareTilings,
  transposedTilings,
  withWholeBoxes,
} from "./gemm-cuda-cases.js";

const edges = [
  "m=0,n=5,k=7",
  "m=5,n=0,k=7,type=f16",
  "m=5,n=6,k=7,batch=0",
  "m=16,n=24,k=0,beta=2,bias=true",
  "m=16,n=24,k=0,type=bf16",
  "m=64,n=64,k=64,type=f16,alpha=0,beta=1",
  "m=1,n=1,k=1",
  "m=17,n=19,k=5",
  "m=35,n=90,k=512,type=f16",
  "m=2,n=2,k=2,batch=70000",
];

const large = [
  "m=8,n=8,k=16,batch=70000,type=f16",
  "m=512,n=2,k=500000",
  "m=4,n=512,k=500000,type=bf16",
  // More than 2^31 elements: in A, in B, in C, and across a batch.
  "m=65536,n=2,k=32800,type=f16",
  "m=72,n=65536,k=32800,type=bf16",
  "m=46400,n=46400,k=16",
  "m=46400,n=46400,k=64,type=f16",
  "m=1024,n=8,k=1024,batch=2050,transA=T",
];

describeEachDevice(["cuda"], (device) => {
  const { info } = device;

  for (const variant of cudaVariants) {
    const options = { count: 24, largest: info.software ? 160 : 1200, random: seededRandom(7) };
    for (const { problem, choice } of randomCases(variant, info, options)) {
      test(`${variant.name} solves ${formatProblem(problem)}`, async () => {
        await expectCorrect(device, gemmFamily, choice, problem);
      });
    }
  }

  test.runIf(info.features.includes("wgmma")).for([...rareTilings, ...transposedTilings])(
    "$choice.variant is right with $title",
    async ({ problem, choice }) => {
      await expectCorrect(device, gemmFamily, choice, problem);
    },
  );

  test.runIf(info.features.includes("wgmma")).for([...rareTilings, ...transposedTilings])(
    "$choice.variant is right with $title, in a launcher that fits no boxes",
    async ({ problem, choice }) => {
      const kernel = withWholeBoxes(resolveKernel(gemmFamily, choice));
      const { fault } = await verifyKernel(device, { family: gemmFamily, problem, kernel });
      expect(fault).toBeUndefined();
    },
  );

  test("every variant for f32 keeps all 24 bits, infinities and NaN", async () => {
    const { problem, family } = extremeProducts();
    for (const variant of cudaVariants) {
      const choice = randomChoice(variant, problem, info, seededRandom(1));
      if (choice) await expectCorrect(device, family, choice, problem);
    }
  });

  test.each(info.software ? edges.slice(0, -1) : [...edges, ...large])(
    "every default solves %s",
    async (fields) => {
      const problem = parseProblem(`gemm:${fields}`) as GemmProblem;
      for (const choice of gemmFamily.defaults(problem, info)) {
        await expectCorrect(device, gemmFamily, choice, problem);
      }
    },
    120_000,
  );
});
