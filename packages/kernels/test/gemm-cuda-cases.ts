import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { gemmFamily, type Kernel, type KernelChoice, type Random } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { type GemmProblem, gates, gemm, parseProblem } from "@kernelpick/problem-key";

/** Those for floats, which are all that is drawn here. `gemm-quantised.test.ts` has the others. */
export const cudaVariants = gemmFamily.variants.filter(
  ({ language, name }) => language === "cuda" && !/int8|8bit|quantised/.test(name),
);

function card(architecture: string, features: string[], sharedKiB: number): DeviceInfo {
  return {
    backend: "cuda",
    language: "cuda",
    name: architecture,
    vendor: "nvidia",
    architecture,
    driver: "",
    compiler: "",
    features,
    limits: {
      threadsPerGroup: 1024,
      sharedBytesPerGroup: sharedKiB * 1024,
      groupsX: 2 ** 31 - 1,
      groupsY: 65535,
      groupsZ: 65535,
      bufferBytes: 2 ** 36,
      bindingBytes: 2 ** 36,
      bindings: 512,
    },
    computeUnits: 132,
    subgroupMin: 32,
    subgroupMax: 32,
    cacheBytes: 50 * 2 ** 20,
    memoryBytes: 2 ** 36,
    software: false,
  };
}

export const turing = card("sm_75", [], 64);
export const ampere = card("sm_86", ["cp.async", "mma"], 99);
export const ada = card("sm_89", ["cp.async", "mma", "fp8"], 99);
export const hopper = card("sm_90", ["cp.async", "mma", "tma", "clusters", "wgmma", "fp8"], 227);

export const types = ["f32", "f64", "f16", "bf16", "tf32"];

/** Ragged sizes, any layout and epilogue, padding, and batches whose inputs repeat or overlap. */
export function randomProblem(random: Random, largest: number): GemmProblem {
  const pick = <Value>(...values: Value[]) => values[Math.floor(random() * values.length)] as Value;
  const unit = pick(1, 2, 4, 8, 8, 8);
  const size = (most: number) => unit * Math.ceil((most / unit) ** Math.sqrt(random()));
  const [m, n, k] = [size(largest), size(largest), size(4 * largest)];
  const [type, transA, transB] = [pick(...types), pick("N", "T"), pick("N", "T")];
  const padded = (extent: number) => extent + unit * pick(0, 0, 1, 3);
  const [lda, ldb] = [padded(transA === "N" ? m : k), padded(transB === "N" ? k : n)];
  const stride = (name: string) => pick({}, {}, { [name]: 0 }, { [name]: 3 * unit });
  return gemm({
    ...{ m, n, k, type, transA, transB, lda, ldb, ldc: padded(m) },
    ...pick({}, {}, { batch: 3, ...stride("strideA"), ...stride("strideB") }),
    ...(type.endsWith("16") && pick({}, {}, { typeC: "f32" })),
    ...pick({}, {}, { alpha: -2 }, { alpha: 0.5, beta: 2 }),
    ...pick({}, {}, { bias: true }, { activation: "relu" }, { bias: true, activation: "gelu" }),
    ...(unit > 1 && pick({}, {}, {}, { activation: pick(...Object.keys(gates)), beta: 0 })),
  });
}

/** A random configuration of the variant that applies to the problem, if one turns up. */
export function randomChoice(
  variant: (typeof cudaVariants)[number],
  problem: GemmProblem,
  device: DeviceInfo,
  random: Random,
): KernelChoice | undefined {
  const definition = variant.space(problem, device);
  if (!definition) return undefined;
  const space = buildSpace(definition);
  const parameters = Array.from({ length: 8 }, () => space.sample(random)).find((sample) =>
    holds(variant.predicate(sample), { ...problem, device }),
  );
  return parameters && { variant: variant.name, parameters };
}

/** Problems with a configuration each; fewer than `count` if the variant rarely applies. */
export function randomCases(
  variant: (typeof cudaVariants)[number],
  device: DeviceInfo,
  { count, largest, random }: { count: number; largest: number; random: Random },
) {
  const cases: { problem: GemmProblem; choice: KernelChoice }[] = [];
  for (let tries = 0; tries < 40 * count && cases.length < count; tries++) {
    const problem = randomProblem(random, largest);
    const choice = randomChoice(variant, problem, device, random);
    if (choice) cases.push({ problem, choice });
  }
  return cases;
}

/** Warpgroup tilings with code of their own, which random draws would seldom reach. */
export const rareTilings = [
  ["pairs", "m=4096,n=80,k=4096", { tileM: 64, tileN: 80, sharing: "pair" }],
  ["pairs of three consumers", "m=1000,n=333,k=200", { tileM: 192, tileN: 96, sharing: "pair" }],
  ["pairs with one step", "m=77,n=45,k=40,beta=1", { tileM: 128, tileN: 64, sharing: "pair" }],
  ["clusters of four", "m=6144,n=70,k=512", { tileM: 64, tileN: 80, clusterM: 4 }],
  [
    "blocks wholly past both edges",
    "m=40,n=3,k=2000",
    { tileM: 64, tileN: 64, clusterM: 2, clusterN: 2 },
  ],
  ["bands of four", "m=600,n=500,k=200", { tileM: 64, tileN: 56 }],
  ["bands of eight", "m=1200,n=500,k=200", { tileM: 64, tileN: 16 }],
  ["an odd width", "m=1000,n=333,k=200,bias=true", { tileM: 128, tileN: 168, clusterM: 2 }],
  ["a gate", "m=1008,n=333,k=200,bias=true,activation=swiglu", { tileM: 128, tileN: 120 }],
].map(([title, fields, tiling]) =>
  layerCase("cuda-wgmma", title, fields, { consumers: tiling.tileM / 64, ...tiling }),
);

/** Few random problems are linear layers, which is all that the transposed variant takes. */
export const transposedTilings = [
  ["a bias", "m=2560,n=500,k=200,bias=true", { tileM: 80, tileN: 128 }],
  ["two strips", "m=1000,n=333,k=2000,batch=3", { tileM: 176, tileN: 256, sharing: "stream" }],
  ["few rows", "m=40,n=70,k=4000,ldc=48", { tileM: 240, tileN: 64, sharing: "split" }],
].map(([title, fields, tiling]) => layerCase("cuda-wgmma-transposed", title, fields, tiling));

function layerCase(name: string, title: string, fields: string, tiling: object) {
  const problem = parseProblem(`gemm:${fields},type=bf16,transA=T`);
  const axes = Object.entries(variantNamed(name).space(problem, hopper).parameters);
  const first = Object.fromEntries(axes.map(([axis, [value]]) => [axis, value]));
  return { title, problem, choice: { variant: name, parameters: { ...first, ...tiling } } };
}

export function variantNamed(name: string) {
  const variant = cudaVariants.find((candidate) => candidate.name === name);
  if (!variant) throw new Error(`no variant is named ${name}`);
  return variant;
}

/** A kernel as a launcher sees it that knows neither `boxLines` nor `withBoxLines`. */
export function withWholeBoxes(kernel: Kernel): Kernel {
  const known = (key: string, value: unknown) => (/boxLines$/i.test(key) ? undefined : value);
  return { ...kernel, launches: JSON.parse(JSON.stringify(kernel.launches, known)) };
}
