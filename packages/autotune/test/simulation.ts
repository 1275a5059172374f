import { type Job, type Runner, type TuneOptions, tune } from "@kernelpick/autotune";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { memoryStore, type Outcome } from "@kernelpick/kernel-cache-nearest";
import { type Configuration, defineKernel, type Family, gemmFamily } from "@kernelpick/kernels";
import { multipleOf } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { vi } from "vitest";

export const simulatedDevice: DeviceInfo = {
  backend: "cuda",
  language: "cuda",
  name: "simulated",
  vendor: "none",
  architecture: "none",
  driver: "1",
  compiler: "1",
  features: [],
  limits: {
    threadsPerGroup: 1024,
    sharedBytesPerGroup: 49152,
    groupsX: 65535,
    groupsY: 65535,
    groupsZ: 65535,
    bufferBytes: 2 ** 33,
    bindingBytes: 2 ** 33,
    bindings: 8,
  },
  computeUnits: 8,
  subgroupMin: 32,
  subgroupMax: 32,
  cacheBytes: 2 ** 20,
  memoryBytes: 2 ** 33,
  software: false,
};

export const sweep = (n: number) => ({ op: "sweep", n });

/** A family whose kernels never run. A kernel needs n to be a multiple of its `vector`. */
export function sweepFamily({
  tiles = [1, 2, 4, 8, 16, 32, 64],
  vectors = [1],
  sourceOf = (parameters: Configuration) => JSON.stringify(parameters),
} = {}): Family {
  const variant = (name: string, deterministic: boolean, offered: number[]) => ({
    name,
    language: "cuda" as const,
    deterministic,
    space: () => ({ parameters: { tile: offered, vector: vectors } }),
    predicate: ({ vector }: Configuration) => multipleOf("n", Number(vector)),
    emit: (parameters: Configuration) => ({ source: sourceOf(parameters), launches: [] }),
  });
  return defineKernel<Problem>({
    name: "sweep",
    sizes: ["n"],
    variants: [variant("plain", true, tiles), variant("atomic", false, tiles.slice(0, 1))],
    refusal: ({ n }) => (n === 13 ? "13 is not supported" : undefined),
    defaults: () => [{ variant: "plain", parameters: { tile: 1, vector: 1 } }],
    operands: ({ n }) => [{ name: "x", type: "f32", length: Number(n), access: "read-write" }],
    checks: () => [],
    work: ({ n }) => ({ flops: Number(n), bytes: 8 * Number(n) }),
  });
}

/** The best tile is the one nearest to √n / 8. */
export function sweepMicros({ n }: Problem, { tile }: Configuration) {
  return 10 * (1 + 0.3 * Math.abs(Math.log2(Number(tile) / (Math.sqrt(Number(n)) / 8))));
}

export type Behaviour = (job: Job, kernel: Job["entrants"][number]) => number | number[] | Outcome;

/** A runner that takes virtual time, and keeps the jobs that it was given. */
export function simulatedRunner({
  behaviour = ((job, { parameters }) => sweepMicros(job.problem, parameters)) as Behaviour,
  jobMilliseconds = 6 as number | ((job: Job) => number),
  device = simulatedDevice,
} = {}) {
  const jobs: Job[] = [];
  const runner: Runner = {
    device,
    parallelCompiles: 1,
    ceilings: async () => ({ flopsPerMicro: 1e6, bytesPerMicro: 1e6, launchMicros: 1 }),
    vendorKernels: async () => [],
    compile: async () => undefined,
    async measure(job, signal) {
      await new Promise((resolve, reject) => {
        const each = typeof jobMilliseconds === "number" ? jobMilliseconds : jobMilliseconds(job);
        setTimeout(resolve, each * job.entrants.length);
        signal?.addEventListener("abort", () => reject(signal.reason));
      });
      jobs.push(job);
      return job.entrants.map((kernel) => {
        const result = behaviour(job, kernel);
        if (typeof result === "object" && "status" in result) return result;
        const samplesMicros = Array.isArray(result) ? result : Array(9).fill(result);
        return { status: "measured", samplesMicros, relativeError: 0 };
      });
    },
    close: () => undefined,
  };
  return Object.assign(runner, { jobs });
}

/** A range in which one size varies, evenly in its logarithm. */
export const tokens = (least: number, most: number, problemOf: (n: number) => Problem) => [
  { sample: (random: () => number) => [problemOf(Math.round(least * (most / least) ** random()))] },
];

/** The one algorithm that a simulated vendor offers. */
export const vendorKernel = {
  name: "gemm.vendor-cublas:algorithm=1",
  family: "gemm",
  variant: "vendor-cublas",
  parameters: { algorithm: 1 },
  peer: "cublas",
  library: "cuBLASLt",
};

/** GEMM with its last resort alone, so that a vendor has one rival. */
export const lastResortGemm = {
  ...gemmFamily,
  variants: gemmFamily.variants.filter(({ name }) => name === "cuda-universal"),
  defaults: (problem, device) => gemmFamily.defaults(problem, device).slice(-1),
};

/** Tunes on a virtual clock, so that budgets are exact and cost no real time. */
export async function simulate(sizes: number[], options: Partial<TuneOptions> = {}) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  try {
    const start = performance.now();
    const running = tune({
      problems: sizes.map((n) => ({ problem: sweep(n) })),
      runners: [simulatedRunner()],
      families: [sweepFamily()],
      store: memoryStore(),
      budgetSeconds: 20,
      ...options,
    }).then((tuning) => ({ ...tuning, seconds: (performance.now() - start) / 1000 }));
    const [tuning] = await Promise.all([running, runClockUntil(running)]);
    return tuning;
  } finally {
    vi.useRealTimers();
  }
}

async function runClockUntil(settled: Promise<unknown>) {
  let done = false;
  const finish = () => {
    done = true;
  };
  settled.then(finish, finish);
  while (!done) await vi.advanceTimersByTimeAsync(20);
}
