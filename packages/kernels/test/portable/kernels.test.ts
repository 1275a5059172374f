import { builtInFamilies, type Family, resolveKernel } from "@kernelpick/kernels";
import { builtInSchemas } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { hopper } from "../gemm-cuda-cases.js";

const devices = {
  cuda: hopper,
  wgsl: { ...hopper, language: "wgsl", limits: { ...hopper.limits, threadsPerGroup: 128 } },
  wat: { ...hopper, language: "wat" },
} as const;

function kernelsOf(text: string, language: keyof typeof devices = "wgsl") {
  const problem = builtInSchemas.parse(text);
  const family = builtInFamilies.find(({ name }) => name === problem.op) as Family;
  const choices = family.defaults(problem, devices[language]);
  return choices.map((choice) => resolveKernel(family, choice));
}

const examples = {
  "bias-relu": "elementwise:formula=relu(add(a;b)),rank=2,n0=768,n1=32,a0=1,a1=768,b0=1",
  embedding:
    "elementwise:formula=a[b],rank=2,n0=64,n1=9,aType=f16,a0=1,aCount=99,aStep=64,bType=i64,b1=1,yType=f16",
  "row-sums": "reduce:rows=8,n=768",
};

test.each(Object.entries(examples))("%s reads as it did", async (name, text) => {
  for (const [language, extension] of [
    ["cuda", "cu"],
    ["wgsl", "wgsl"],
    ["wat", "wat"],
  ] as const) {
    const [kernel] = kernelsOf(text, language);
    await expect(`${kernel?.source}\n`).toMatchFileSnapshot(`__snapshots__/${name}.${extension}`);
  }
});

test("a growing mask meets two kernels in all", () => {
  const lengths = Array.from({ length: 300 }, (_, below) => below + 1);
  const names = lengths.flatMap((n) =>
    kernelsOf(`elementwise:formula=where(a;0;-inf),rank=2,n0=${n},n1=2,aType=bool,a0=1,a1=${n}`),
  );
  expect(new Set(names.map(({ name }) => name)).size).toBe(2);
});

test("layers that differ only in a scale share their source", () => {
  const [first, second] = ["0.00083032", "0.00071054"].map(
    (scale) => kernelsOf(`elementwise:formula=mul(a;${scale}),n0=64,a0=1`)[0],
  );
  expect(first?.source).toBe(second?.source);
  expect(first?.launches).not.toEqual(second?.launches);
});

test.each([
  ["elementwise:formula=a,n0=9,a0=-1,aOffset=7", '"a" would start 1 elements before its buffer'],
  ["scatter:n0=2,yCount=3,yStep=-1", '"y" would start 2 elements before its buffer'],
  ["reduce:rows=65536,n=65536,type=u8", '"x" spans 4294967296 elements'],
])("%s is refused", (text, reason) => {
  const problem = builtInSchemas.parse(text);
  const family = builtInFamilies.find(({ name }) => name === problem.op);
  expect(family?.refusal(problem, hopper)).toContain(reason);
});
