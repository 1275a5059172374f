// The error of untuned FFT kernels against float64: on wasm every length to 5,000 in both
// directions, and on a GPU a seeded sample of lengths, kinds and shapes.
//   node bench/fft-accuracy.mjs [--samples COUNT] [--out FOLDER] wasm|webgpu|cuda
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import { fftFamily, resolveKernel, seededRandom } from "../packages/kernels/dist/index.js";
import { fft, formatProblem } from "../packages/problem-key/dist/index.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    samples: { type: "string", default: "200" },
    out: { type: "string", default: fileURLToPath(new URL("results", import.meta.url)) },
  },
});
const [backend = "wasm"] = positionals;

const smallPrimes = [2, 3, 5, 7, 11, 13];
const isSmooth = (n) =>
  n === 1 || smallPrimes.some((prime) => n % prime === 0 && isSmooth(n / prime));
const bounds = { "f32 smooth": 1e-6, "f32 other": 2e-6, f64: 5e-15 };
const classOf = ({ n, rows, type }) =>
  type === "f64" ? type : `f32 ${isSmooth(n * rows) ? "smooth" : "other"}`;

function everyLength() {
  return Array.from({ length: 5000 }, (_, index) =>
    ["forward", "inverse"].map((direction) => fft({ n: index + 1, direction })),
  ).flat();
}

function sample() {
  const random = seededRandom(1);
  const kinds = [{}, { direction: "inverse" }, { kind: "r2c" }, { kind: "c2r" }];
  const length = (longest) => {
    let n = Math.ceil(longest ** random());
    if (random() < 0.5) while (!isSmooth(n)) n++;
    return n;
  };
  return Array.from({ length: Number(flags.samples) }, (_, index) => {
    const size = index % 5 === 0 ? { n: length(500), rows: length(500) } : { n: length(150_000) };
    const type = backend === "cuda" && index % 7 === 0 ? "f64" : "f32";
    return fft({ ...size, ...kinds[index % 4], type, batch: 1 + Math.floor(40 * random()) });
  });
}

const runner = await startRunner({ backend });
const problems = backend === "wasm" ? everyLength() : sample();
const worst = {};
const failures = [];
const compiling = [];
for (const [index, problem] of problems.entries()) {
  for (const ahead of problems.slice(
    index + compiling.length,
    index + 2 * runner.parallelCompiles,
  )) {
    const kernel = resolveKernel(fftFamily, fftFamily.defaults(ahead, runner.device)[0]);
    compiling.push(runner.compile(kernel).then(() => kernel));
  }
  const entrants = [await compiling.shift()];
  const job = {
    problem,
    entrants,
    cache: "warm",
    stage: "search",
    cutoffMicros: 0,
    limitSeconds: 60,
  };
  const [{ relativeError, reason }] = await runner.measure(job);
  const [key, group] = [formatProblem(problem), classOf(problem)];
  if (!(relativeError <= bounds[group])) failures.push({ key, relativeError, reason });
  if (relativeError > (worst[group]?.relativeError ?? -1)) worst[group] = { key, relativeError };
}
runner.close();

const result = { device: runner.device, problems: problems.length, bounds, worst, failures };
writeFileSync(
  join(flags.out, `${backend}-fft-accuracy.json`),
  `${JSON.stringify(result, null, 2)}\n`,
);
console.log(`${problems.length} problems`, worst, failures);
process.exitCode = failures.length > 0 ? 1 : 0;
