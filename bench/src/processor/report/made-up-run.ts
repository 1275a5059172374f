import type { Trial } from "@kernelpick/kernel-cache-nearest";
import type { ProblemResult, Run } from "@kernelpick/report";
import { times } from "../../statistics.js";

const trialsPerProblem = 20;
/** Past this many problems, a run measures representatives and predicts the rest. */
const mostMeasured = 500;
const ceilings = { flopsPerMicro: 6e7, bytesPerMicro: 3e6, launchMicros: 1 };
const device = {
  backend: "cuda",
  name: "A made-up card",
  vendor: "",
  architecture: "",
  driver: "",
  compiler: "",
};

function trialOf(problem: string, tile: number, micros: number): Trial {
  return {
    ...{
      id: `${problem} ${tile}`,
      at: "",
      device,
      problem,
      sourceHash: "",
      cache: "cold",
      stage: "search",
    },
    kernel: {
      name: `gemm.tiled:tile=${tile}`,
      family: "gemm",
      variant: "tiled",
      parameters: { tile },
    },
    outcome: { status: "measured", samplesMicros: [micros], relativeError: 0 },
  };
}

export function madeUpRun(size: number): { run: Run; trials: Trial[] } {
  const trials: Trial[] = [];
  const problems = times(size, (index): ProblemResult => {
    const [m, n, k] = [1 + ((index * 7919) % 8192), 1 + ((index * 104729) % 4096), 1024];
    const [key, flops, bytes] = [`gemm:m=${m},n=${n},k=${k}`, 2 * m * n * k, 4 * (m + n) * k];
    const floorMicros = Math.max(1, flops / ceilings.flopsPerMicro);
    const tried = times(trialsPerProblem, (tile) => floorMicros * (2.2 + Math.sin(m + tile)));
    const micros = Math.min(...tried);
    const kernel = `gemm.tiled:tile=${tried.indexOf(micros)}`;
    const facts = { key, count: 1, flops, bytes, floorMicros, peerMicros: null, kernel };
    if (index >= mostMeasured)
      return { ...facts, status: "predicted", micros: null, defaultMicros: null };
    trials.push(...tried.map((time, tile) => trialOf(key, tile, time)));
    return { ...facts, status: "tuned", micros, defaultMicros: tried[0] ?? null };
  });
  const run: Run = {
    device,
    ceilings,
    cache: "cold",
    partial: false,
    trials: { measured: trials.length, reused: 0, failed: 0 },
    failures: [],
    unsupported: [],
    heldOutEfficiency: null,
    heldOutShapes: 0,
    portfolio: [1, 2, 3, 4].map((kernels) => ({ kernels, efficiency: 1 - 0.1 ** kernels })),
    problems,
  };
  return { run, trials };
}
