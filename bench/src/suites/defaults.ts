/** Races the runtime's built-in choice against the untuned one, on shapes drawn at random. */
import type { Runner } from "@kernelpick/autotune";
import { startRunner } from "@kernelpick/autotune/node";
import type { Backend, DeviceInfo } from "@kernelpick/gpu-backend";
import { type Kernel, resolveKernel, seededRandom } from "@kernelpick/kernels";
import { type Problem, parseFields } from "@kernelpick/problem-key";
import { type Choice, createRuntime, type Runtime } from "@kernelpick/runtime";
import { openDevice } from "../kernels/open-device.js";
import { familyOf, readSources, untunedKernel } from "../kernels/workload.js";
import { geomean, median, times } from "../statistics.js";
import { isWanted, type Settings, type Suite } from "../suite.js";

interface Row {
  readonly key: string;
  readonly kernel: string;
  readonly via: Choice["via"];
  readonly micros: number;
  readonly defaultMicros: number;
}

interface Part {
  readonly workload: string;
  readonly gain: { readonly geomean: number; readonly least: number };
  readonly rows: readonly Row[];
}

interface Result {
  readonly device: DeviceInfo;
  readonly cache: "cold";
  readonly suites: readonly Part[];
}

interface Draw {
  readonly problem: Problem;
  readonly choice: Choice;
  /** The runtime's kernel, and the untuned one if that is another. */
  readonly entrants: readonly Kernel[];
}

/** A kernel's name holds its variant and all its parameters. */
function kernelNamed(problem: Problem, name: string): Kernel {
  const [, variant = "", fields = ""] = /^[^.]*\.([^:]*):?(.*)$/.exec(name) ?? [];
  const values = Object.entries(parseFields(fields)).map(([parameter, text]) => [
    parameter,
    /^(true|false|-?[\d.]+)$/.test(text) ? JSON.parse(text) : text,
  ]);
  return resolveKernel(familyOf(problem), { variant, parameters: Object.fromEntries(values) });
}

async function prepare(problem: Problem, runtime: Runtime, runner: Runner): Promise<Draw> {
  const choice = await runtime.warmUp(problem);
  const untuned = untunedKernel(problem, runner.device);
  const entrants =
    choice.kernel === untuned.name ? [untuned] : [kernelNamed(problem, choice.kernel), untuned];
  await Promise.all(entrants.map((entrant) => runner.compile(entrant)));
  return { problem, choice, entrants };
}

async function race({ problem, choice, entrants }: Draw, runner: Runner): Promise<Row> {
  const job = { id: crypto.randomUUID(), problem, entrants, limitSeconds: 30 };
  const outcomes = await runner.measure({ ...job, cache: "cold", stage: "final" });
  const [micros = Number.NaN, defaultMicros = micros] = outcomes.map((outcome) => {
    if (outcome.status !== "measured") throw new Error(`${choice.problem}: ${outcome.reason}`);
    return median(outcome.samplesMicros);
  });
  return { key: choice.problem, kernel: choice.kernel, via: choice.via, micros, defaultMicros };
}

async function measure(
  backend: Backend,
  shapes: number,
  workloads: readonly string[],
): Promise<Result> {
  const [runner, device] = await Promise.all([startRunner({ backend }), openDevice(backend)]);
  const [runtime, random] = [createRuntime(device), seededRandom(1)];
  const parts: Part[] = [];
  for (const workload of workloads) {
    const { ranges } = await readSources([workload]);
    const problems = times(
      shapes,
      (draw) => ranges[draw % ranges.length]?.sample(random) ?? [],
    ).flat();
    const draws = await Promise.all(problems.map((problem) => prepare(problem, runtime, runner)));
    const rows: Row[] = [];
    for (const draw of draws) rows.push(await race(draw, runner));
    const gains = rows.map(({ micros, defaultMicros }) => defaultMicros / micros);
    parts.push({ workload, gain: { geomean: geomean(gains), least: Math.min(...gains) }, rows });
  }
  runner.close();
  return { device: runner.device, cache: "cold", suites: parts };
}

function defaultsSuite(
  backend: Backend,
  shapes: number,
  workloads: Record<string, string>,
): Suite<Result> {
  const labelOf = (text: string): string =>
    Object.keys(workloads).find((label) => workloads[label] === text) ?? text;
  return {
    name: `${backend}-defaults`,
    measure: (settings: Settings) =>
      measure(
        settings.backend ?? backend,
        settings.smoke ? 1 : shapes,
        Object.values(workloads).filter((workload) => isWanted(workload, settings)),
      ),
    figures: ({ suites }) =>
      suites.map(({ workload, gain }) => ({
        name: `gain in ${labelOf(workload)}`,
        value: gain.geomean,
      })),
  };
}

const dense = "gemm:m=128..8192,n=1..2048,k=128..8192,transA=N|T,bias=false|true";
const lines = "topk:rows=1..1024,n=256..262144,k=1..256";

export const defaultsSuites: readonly Suite[] = [
  defaultsSuite("webgpu", 24, {
    f32: dense,
    f16: `${dense},type=f16`,
    "4 bits": "gemm:m=512..16384,n=1..512,k=1536|3072,typeA=q4,blockSize=32|64",
    TopK: lines,
  }),
];
