/**
 * Tunes TopK from an empty store, and times the winners: beside a peer, and on inputs that are
 * hard for some algorithms. CUDA's peer needs PyTorch; WebAssembly has none.
 * Usage: node bench/topk.mjs cuda|webgpu|wasm [--seconds 40] [--out FILE]
 * With `--seconds 0` it times the untuned choices.
 */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { bench } from "../packages/autotune/dist/index.js";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import { openCudaDevice } from "../packages/gpu-backend/dist/cuda/index.js";
import { openDawnDevice } from "../packages/gpu-backend/dist/dawn/index.js";
import { openWasmDevice } from "../packages/gpu-backend/dist/wasm/index.js";
import { resolveKernel, topkFamily } from "../packages/kernels/dist/index.js";
import { topk } from "../packages/problem-key/dist/index.js";
import { createSelector, select } from "../packages/selector/dist/index.js";
import { tuneAfresh } from "./gemm-suites.mjs";
import { slowdownsByInput } from "./topk-inputs.mjs";

/** Sampling a token, sampling for a batch, retrieval and routing among experts. */
const shapes = [
  [1, 50257, 50],
  [64, 128256, 50],
  [1024, 4096, 8],
  [16, 1048576, 1024],
  [16384, 256, 8],
  [4096, 32768, 64],
];

/** Reported apart from the suite: shorter lines, and a k that is large for its line. */
const otherShapes = [
  [8192, 64, 4],
  [4096, 1024, 100],
  [256, 32768, 2048],
  [4, 262144, 20000],
];

function timeTorch(problems, { cacheBytes }) {
  const script = fileURLToPath(new URL("peers/topk-torch.py", import.meta.url));
  return JSON.parse(execFileSync("python3", [script, JSON.stringify(problems), `${cacheBytes}`]));
}

const suites = {
  cuda: { open: openCudaDevice, timePeer: timeTorch },
  webgpu: {
    open: () => openDawnDevice({ limits: "adapter", steadyClock: true }),
    timePeer: async (problems) => (await import("./peers/topk-tfjs.mjs")).timeTfjs(problems),
  },
  wasm: {
    open() {
      setFlagsFromString("--no-liftoff");
      return openWasmDevice();
    },
    timePeer: () => ({ peer: null, micros: [] }),
    // One thread takes the rows one after another, so more of them would tell nothing new.
    mostValues: 2 ** 21,
  },
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "40" }, out: { type: "string" } },
});
const [backend] = positionals;
if (!Object.hasOwn(suites, backend)) throw new Error("name a back end: cuda, webgpu or wasm");
const { open, timePeer, mostValues = Number.POSITIVE_INFINITY } = suites[backend];
const problems = [...shapes, ...otherShapes].map(([rows, n, k]) =>
  topk({ rows: Math.min(rows, Math.floor(mostValues / n)), n, k }),
);

const runner = await startRunner({ backend });
const budgetSeconds = Number(flags.seconds);
const { selector, tuningSeconds } =
  budgetSeconds > 0
    ? await tuneAfresh(`${backend}-topk`, runner, problems, { budgetSeconds })
    : {
        selector: createSelector({ kernels: [], library: { kind: "rows", rows: [] } }),
        tuningSeconds: 0,
      };
const ours = await bench({ problems, selector, runner }).finally(() => runner.close());
// Opened first, so that the card's clock is held steady for the peer too.
const device = await open();
const theirs = await timePeer(problems, runner.device);

const winners = problems.map((problem) =>
  resolveKernel(
    topkFamily,
    select(selector, problem).kernel ?? topkFamily.defaults(problem, device.info)[0],
  ),
);
const programs = await Promise.all(winners.map(({ source }) => device.compile(source)));
const rows = [];
for (const [index, problem] of problems.entries()) {
  const { key, kernel, micros, floorMicros, relativeError, failure } = ours.rows[index];
  if (failure) throw new Error(`${kernel} on ${key}: ${failure}`);
  const slowdowns = await slowdownsByInput(device, problem, winners[index], programs[index]);
  const peerMicros = theirs.micros[index] ?? null;
  rows.push({ key, kernel, micros, peerMicros, floorMicros, relativeError, slowdowns });
}
device.dispose();

const suiteRows = rows.slice(0, shapes.length);
const ratios = suiteRows.flatMap(({ micros, peerMicros }) =>
  peerMicros ? peerMicros / micros : [],
);
const geomean = ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
const speedup = theirs.peer && { geomean, least: Math.min(...ratios) };
const tables = { rows: suiteRows, otherRows: rows.slice(shapes.length) };
const summary = { device: runner.device, cache: "cold", tuningSeconds, ceilings: ours.ceilings };
writeFileSync(
  flags.out ?? new URL(`results/${backend}-topk.json`, import.meta.url),
  `${JSON.stringify({ ...summary, speedup, peer: theirs.peer, ...tables }, null, 2)}\n`,
);
console.table(
  rows.map(({ key, micros, peerMicros, floorMicros, slowdowns }) => ({
    problem: key,
    µs: micros.toFixed(1),
    floor: floorMicros.toFixed(1),
    peer: peerMicros?.toFixed(1),
    "slowest input": `${Math.max(...Object.values(slowdowns)).toFixed(2)}×`,
  })),
);
if (speedup) console.log(`Against ${theirs.peer}: geometric mean ${geomean.toFixed(2)}×`);
// tfjs keeps its device, and with it the process, alive.
process.exit();
