// Tunes each FFT suite, and then times the winners in turns with the suite's peers.
//   node bench/fft.mjs [--budget SECONDS] [--out FOLDER] SUITE...
// The suite wasm-fft needs `npm install` in this folder.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bench, tune } from "../packages/autotune/dist/index.js";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import { memoryStore } from "../packages/kernel-cache-nearest/dist/index.js";
import { fft } from "../packages/problem-key/dist/index.js";
import { raceInProcess } from "./fft-race.mjs";

const smooth = [64, 256, 1024, 2048, 4096, 8192, 100, 360, 400, 1000, 3000, 6561];
const awkward = [127, 1021, 4099, 10007, 65537, 4095, 100000, 16384, 32768, 65536, 2 ** 20];
const other = [
  ...[8, 17, 262, 2 ** 22],
  ...[100, 1024, 1021].map((n) => ({ n, kind: "r2c" })),
  { n: 1024, type: "f64" },
  { n: 512, rows: 512 },
  { n: 640, rows: 480, kind: "r2c" },
];
const suites = {
  "cuda-fft-other": { backend: "cuda", lengths: other, target: null },
  "cuda-fft-smooth": { backend: "cuda", lengths: smooth, target: 0.95 },
  "cuda-fft-awkward": { backend: "cuda", lengths: awkward, target: 1.25 },
  "webgpu-fft": { backend: "webgpu", lengths: smooth.filter((n) => n <= 4096), target: 0.75 },
  "wasm-fft": { backend: "wasm", lengths: [256, 1024, 4096, 16384, 65536], target: 1.5 },
};

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    budget: { type: "string", default: "30" },
    out: { type: "string", default: fileURLToPath(new URL("results", import.meta.url)) },
  },
});
if (names.length === 0 || names.some((name) => !(name in suites))) {
  console.error(`Name one or more of ${Object.keys(suites).join(", ")}.`);
  process.exit(2);
}

/** Under short bursts of Vulkan alone an H100 times several times slower; a CUDA context cures it. */
async function keepAwake() {
  const { openCudaDevice } = await import("../packages/gpu-backend/dist/cuda/index.js");
  try {
    return await openCudaDevice();
  } catch (error) {
    if (error.fault !== "unavailable") throw error;
  }
}

async function measure({ backend, lengths }) {
  const awake = backend === "webgpu" ? await keepAwake() : undefined;
  const runner = await startRunner({ backend });
  const { device } = runner;
  // The CPU's peers take one signal at a time, which then stays in the cache.
  const points = backend === "wasm" ? 0 : Math.min(2 ** 25, device.limits.bindingBytes / 8);
  const cache = backend === "wasm" ? "warm" : "cold";
  const problems = lengths.map((length) => {
    const { n, rows = 1, ...fields } = typeof length === "number" ? { n: length } : length;
    return fft({ n, rows, ...fields, batch: Math.max(1, Math.floor(points / n / rows)) });
  });
  const start = performance.now();
  const tuning = await tune({
    problems: problems.map((problem) => ({ problem })),
    runners: [runner],
    store: memoryStore(),
    budgetSeconds: Number(flags.budget),
    cache,
  });
  const tuningSeconds = (performance.now() - start) / 1000;
  const { selector, trials } = tuning;
  const against =
    backend === "cuda" ? await bench({ problems, selector, runner, against: "cufft" }) : undefined;
  runner.close();
  const { peer, rows } = against ?? (await raceInProcess(device, problems, selector));
  awake?.dispose();
  const untuned = new Map(
    tuning.problems.map(({ key, micros, defaultMicros }) => [key, micros / defaultMicros]),
  );
  return {
    device,
    peer,
    tuningSeconds,
    trials,
    rows: rows.map((row) => ({
      ...row,
      speedup: row.peerMicros / row.micros,
      untunedEfficiency: untuned.get(row.key),
    })),
  };
}

for (const name of names) {
  const { rows, ...setting } = await measure(suites[name]);
  const geomean = Math.exp(rows.reduce((sum, row) => sum + Math.log(row.speedup), 0) / rows.length);
  const { target } = suites[name];
  const result = { ...setting, target, geomean, rows };
  writeFileSync(join(flags.out, `${name}.json`), `${JSON.stringify(result, null, 2)}\n`);
  for (const { key, kernel, micros, speedup } of rows) {
    console.log(
      key.padEnd(28),
      `${micros?.toFixed(2)} µs`.padStart(12),
      speedup.toFixed(2),
      kernel.match(/plan=([^,]*)/)[1],
    );
  }
  console.log(
    `${name}: ${geomean.toFixed(3)} of ${setting.peer}${target ? `; the target is ${target}` : ""}\n`,
  );
}
