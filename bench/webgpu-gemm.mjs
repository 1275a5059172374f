/**
 * Tunes WebGPU GEMM, and times the winners in turns with the kernels of JavaScript runtimes.
 * Usage: node bench/webgpu-gemm.mjs f32|q4 [--seconds 60]
 */
import { fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { bench } from "../packages/autotune/dist/index.js";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import { formatProblem } from "../packages/problem-key/dist/index.js";
import {
  deviceProblems,
  fastestPeer,
  gpuProblems,
  median,
  report,
  tinyLlamaProblems,
  tuneAfresh,
} from "./gemm-suites.mjs";

const suites = { f32: [...deviceProblems, ...gpuProblems], q4: tinyLlamaProblems };
const {
  values,
  positionals: [suite],
} = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "60" } },
});
const [name, problems] = [`webgpu-gemm-${suite}`, suites[suite]];
if (!problems) throw new Error(`name a suite: ${Object.keys(suites).join(" or ")}`);

/** For each problem, the kernels that the peers launch on this device. */
async function capturePeers() {
  const script = new URL("peers/gemm-webgpu.mjs", import.meta.url);
  const child = fork(script, problems.map(formatProblem), { execArgv: ["--liftoff-only"] });
  let captured;
  child.on("message", (kernels) => {
    captured = kernels;
  });
  await once(child, "close");
  if (!captured) throw new Error("the peers did not run; has `npm install` been run in bench?");
  return captured;
}

/** The same runner, but one that enters the peers in each race and keeps how they did. */
function withPeers(runner, peerKernels, standings) {
  return {
    device: runner.device,
    ceilings: () => runner.ceilings(),
    compile: (entrant) => runner.compile(entrant),
    async measure(job) {
      const kernels = peerKernels[problems.indexOf(job.problem)];
      const outcomes = await runner.measure({ ...job, entrants: [...job.entrants, ...kernels] });
      const failure = outcomes.find(({ status }) => status !== "measured");
      if (failure) throw new Error(`${formatProblem(job.problem)}: ${failure.reason}`);
      const peers = outcomes
        .slice(job.entrants.length)
        .map(({ samplesMicros, relativeError }, index) => ({
          name: kernels[index].name,
          micros: median(samplesMicros),
          relativeError,
        }));
      standings.push(fastestPeer(peers));
      return outcomes;
    },
  };
}

const runner = await startRunner({ backend: "webgpu" });
try {
  // The capture launches nothing, so it does not disturb the tuning.
  const [peerKernels, { selector, tuningSeconds }] = await Promise.all([
    capturePeers(),
    tuneAfresh(name, runner, problems, { budgetSeconds: Number(values.seconds) }),
  ]);
  const standings = [];
  const { ceilings, rows } = await bench({
    problems,
    selector,
    runner: withPeers(runner, peerKernels, standings),
  });
  report(name, {
    ...{ device: runner.device, cache: "cold", tuningSeconds, ceilings },
    rows: rows.map((row, index) => ({ ...row, ...standings[index] })),
  });
} finally {
  runner.close();
}
