import { builtInFamilies, type Family } from "@kernelpick/kernels";
import { wgslFamilies } from "@kernelpick/kernels/core";
import { expect, test } from "vitest";

const outline = ({ name, variants }: Family) => ({
  name,
  variants: variants.filter(({ language }) => language === "wgsl").map((variant) => variant.name),
});

test("the families for WebGPU have every built-in WGSL variant, in the same order", () => {
  expect(wgslFamilies.map(outline)).toEqual(builtInFamilies.map(outline));
});
