// Only one card is at hand to run on, so every variant is at least compiled for all the others.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { nominalCard } from "@kernelpick/gpu-backend/cuda";
import { builtInFamilies, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { expect, test } from "vitest";
import { released } from "../compatibility/fixture.js";
import { describeCudaCompiler } from "../devices.js";
import { sampleOf, samples } from "../samples.js";

const problems = [
  ...samples,
  // What the remaining variants serve. Some are too large to run in a test.
  ...[
    "fft:n=65536,batch=512",
    "gemm:m=4096,n=16,k=4096,typeA=q4,type=bf16",
    "gemm:m=4096,n=16,k=4096,typeA=q4,zeroPoints=true,weightLayout=packed",
    "gemm:m=256,n=2,k=256,typeA=q8",
    "gemm:m=1024,n=512,k=1024,type=f8,typeC=bf16,transA=T,scales=block",
    "gemm:m=8,n=8,k=8,batch=4096",
    "gemm:m=1024,n=512,k=1024",
    "topk:rows=4096,n=64,k=4",
    "norm:rows=64,n=768,kind=rms,type=bf16",
    "attention:heads=8,kvHeads=2,queries=1,keys=300,headSize=64",
    ...["layout=nhwc", "layout=nchw"].map(
      (layout) =>
        `conv:batch=8,channels=128,height=28,width=28,filters=128,kernel=3,weightLayout=nhwc,type=f16,${layout}`,
    ),
    "conv:channels=512,height=2,width=2,filters=128,kernel=1,layout=nhwc,weightLayout=nhwc",
    "cumsum:rows=4,n=512,inner=8",
    "scatter:rank=2,n0=8,n1=10,x0=1,x1=8,index1=1,y0=1,yCount=10,yStep=8",
  ].map(sampleOf),
];

/** The untuned choices, and a random configuration of each variant, for each problem. */
function kernelsFor(device) {
  const random = seededRandom(Number(process.env.KERNELPICK_SEED ?? 1));
  return problems.flatMap(({ family, problem }) => {
    if (family.refusal(problem, device)) return [];
    const drawn = family.variants.flatMap((variant) => {
      const definition = variant.language === device.language && variant.space(problem, device);
      const space = definition && buildSpace(definition);
      return space?.size ? [{ variant: variant.name, parameters: space.sample(random) }] : [];
    });
    return [...drawn, ...family.defaults(problem, device)]
      .map((choice) => resolveKernel(family, choice))
      .filter(({ predicate }) => holds(predicate, { ...problem, device }));
  });
}

const variantOf = ({ family, variant }) => `${family}.${variant}`;

function expectEveryVariant(language, kernels) {
  const all = builtInFamilies.flatMap(({ name: family, variants }) =>
    variants.filter((of) => of.language === language).map(({ name }) => `${family}.${name}`),
  );
  // On a GPU, gridSample's taps are never neighbours, so it has no use for vectors.
  const reached = new Set([...kernels.map(variantOf), `gridSample.${language}-vector`]);
  expect(all.filter((name) => !reached.has(name))).toEqual([]);
}

describeCudaCompiler((compiler) => {
  test("sm_90 takes every variant, so none is left out", () => {
    expectEveryVariant("cuda", kernelsFor(nominalCard("sm_90")));
  });

  test.for([75, 80, 86, 89, 90, 100, 120])(
    "every variant that sm_%i takes compiles",
    { timeout: 900_000 },
    async (capability) => {
      const card = nominalCard(`sm_${capability}`);
      const oneEach = new Map(kernelsFor(card).map((kernel) => [variantOf(kernel), kernel]));
      const failures = await Promise.all(
        [...oneEach.values()].map(({ name, source }) =>
          compiler.compile(source, card.architecture).then(
            () => [],
            ({ message }) => [`${name}: ${message}`],
          ),
        ),
      );
      expect(failures.flat()).toEqual([]);
    },
  );
});

test.skipIf(!process.env.KERNELPICK_PYTHON && !process.env.CI)("naga accepts the WGSL", () => {
  // Where naga compiles, there are no subgroups.
  const bare = released("devices.json")["webgpu-defaults"];
  const kernels = [[], ["shader-f16"]].flatMap((features) => kernelsFor({ ...bare, features }));
  // TopK's knockout cannot do without them.
  const others = kernelsFor(released("devices.json").webgpu).filter(
    ({ variant }) => variant === "wgsl-knockout",
  );
  expectEveryVariant("wgsl", [...kernels, ...others]);
  const sources = Object.fromEntries(kernels.map(({ name, source }) => [name, source]));
  const script = fileURLToPath(new URL("validate_wgsl.py", import.meta.url));
  const input = JSON.stringify({ ...sources, wrong: "fn main() { let x: u32 = 0.5; }" });
  const output = execFileSync(process.env.KERNELPICK_PYTHON, [script], { input, encoding: "utf8" });
  expect(JSON.parse(output)).toEqual({ wrong: expect.any(String) });
});
