/** The error of untuned FFT kernels against float64. */
import type { Runner } from "@kernelpick/autotune";
import { startRunner } from "@kernelpick/autotune/node";
import type { Backend, DeviceInfo } from "@kernelpick/gpu-backend";
import { type Kernel, seededRandom } from "@kernelpick/kernels";
import { type FftProblem, type Fields, fft, formatProblem } from "@kernelpick/problem-key";
import { untunedKernel } from "../kernels/workload.js";
import { times } from "../statistics.js";
import type { Suite } from "../suite.js";

const bounds = { "f32 smooth": 1e-6, "f32 other": 2e-6, f64: 5e-15 };

type Group = keyof typeof bounds;

interface Result {
  readonly device: DeviceInfo;
  readonly problems: number;
  readonly bounds: typeof bounds;
  readonly worst: Partial<Record<Group, { key: string; relativeError: number }>>;
  readonly failures: { key: string; relativeError?: number; reason?: string }[];
}

function isSmooth(n: number): boolean {
  return n === 1 || [2, 3, 5, 7, 11, 13].some((prime) => n % prime === 0 && isSmooth(n / prime));
}

function groupOf({ n, rows, type }: FftProblem): Group {
  return type === "f64" ? type : `f32 ${isSmooth(n * rows) ? "smooth" : "other"}`;
}

function everyLength(longest: number): FftProblem[] {
  return times(2 * longest, (index) =>
    fft({ n: 1 + (index >> 1), direction: index % 2 ? "inverse" : "forward" }),
  );
}

/** Seeded lengths, kinds and shapes. */
function sample(count: number, withF64: boolean): FftProblem[] {
  const random = seededRandom(1);
  const kinds: Fields[] = [{}, { direction: "inverse" }, { kind: "r2c" }, { kind: "c2r" }];
  const length = (longest: number): number => {
    let n = Math.ceil(longest ** random());
    if (random() < 0.5) while (!isSmooth(n)) n++;
    return n;
  };
  return times(count, (index) => {
    const size = index % 5 === 0 ? { n: length(500), rows: length(500) } : { n: length(150_000) };
    const type = withF64 && index % 7 === 0 ? "f64" : "f32";
    return fft({ ...size, ...kinds[index % 4], type, batch: 1 + Math.floor(40 * random()) });
  });
}

/** Each problem with its kernel, while those of the next few are compiled. */
async function* compiled(
  problems: readonly FftProblem[],
  runner: Runner,
): AsyncIterable<[FftProblem, Kernel]> {
  const ahead: Promise<[FftProblem, Kernel]>[] = [];
  for (const problem of problems) {
    const kernel = untunedKernel(problem, runner.device);
    ahead.push(runner.compile(kernel).then(() => [problem, kernel]));
    yield* ahead.splice(0, ahead.length - 2 * runner.parallelCompiles + 1);
  }
  yield* ahead;
}

async function measure(backend: Backend, problems: readonly FftProblem[]): Promise<Result> {
  const runner = await startRunner({ backend });
  const result: Result = {
    device: runner.device,
    problems: problems.length,
    bounds,
    worst: {},
    failures: [],
  };
  for await (const [problem, kernel] of compiled(problems, runner)) {
    const job = {
      id: crypto.randomUUID(),
      problem,
      entrants: [kernel],
      cutoffMicros: 0,
      limitSeconds: 60,
    };
    const [outcome] = await runner.measure({ ...job, cache: "warm", stage: "search" });
    const [key, group] = [formatProblem(problem), groupOf(problem)];
    if (outcome?.status !== "measured") {
      result.failures.push({ key, reason: outcome?.reason });
      continue;
    }
    const relativeError = outcome.relativeError ?? Number.NaN;
    if (!(relativeError <= bounds[group])) result.failures.push({ key, relativeError });
    if (relativeError > (result.worst[group]?.relativeError ?? -1))
      result.worst[group] = { key, relativeError };
  }
  runner.close();
  return result;
}

function accuracySuite(backend: Backend, problems: () => FftProblem[]): Suite<Result> {
  return {
    name: `${backend}-fft-accuracy`,
    measure: (settings) =>
      measure(settings.backend ?? backend, problems().slice(0, settings.smoke ? 4 : undefined)),
    figures: ({ worst }) =>
      Object.entries(worst).map(([group, { relativeError }]) => ({
        name: `worst error, ${group}`,
        value: relativeError,
        atMost: bounds[group as Group],
      })),
    failures: ({ failures }) =>
      failures.map(
        ({ key, relativeError, reason }) => `${key}: ${reason ?? `off by ${relativeError}`}`,
      ),
  };
}

export const fftAccuracySuites: readonly Suite[] = [
  accuracySuite("cuda", () => sample(80, true)),
  accuracySuite("webgpu", () => sample(50, false)),
  accuracySuite("wasm", () => everyLength(5000)),
];
