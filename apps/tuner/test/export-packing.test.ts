import { builtInFamilies } from "@kernelpick/kernels";
import { exportSelector } from "@kernelpick/selector";
import { expect, test } from "vitest";
import { hopper } from "../../../packages/kernels/test/gemm-cuda-cases.js";
import { generatorOf } from "../src/export/generator.js";
import { withPackingKernels } from "../src/export/packing.js";
import { selectorFor } from "./torch/selector.js";

const product = "gemm:m=256,n=4,k=256,type=f16,typeA=q8,blockSize=64,zeroPoints=true";

test("a launcher can pack the weights that its products read packed", () => {
  const whole = withPackingKernels(selectorFor([`${product},weightLayout=packed`], hopper));
  const [packing, other] = whole.kernels.filter(({ family }) => family === "pack");
  expect(packing.parameters).toMatchObject({
    type: "f16",
    typeA: "q8",
    blockSize: 64,
    zeroPoints: true,
  });
  expect(other).toBeUndefined();
  const withKernels = generatorOf(builtInFamilies);
  expect(exportSelector(whole, "c", { withKernels })).toContain("kernelpick_run_pack(");
});

test("weights in rows need no packing", () => {
  const selector = selectorFor([product], hopper);
  expect(withPackingKernels(selector)).toBe(selector);
});
