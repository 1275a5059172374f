// The CPU time and size of a report, on made-up runs. Each size gets a fresh process, as a run does.
// Usage: node bench/report.mjs
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const sizes = [8, 75, 5000];
const repeats = 3;
const trialsPerProblem = 20;
/** Past this many problems, a run measures representatives and predicts the rest. */
const mostMeasured = 500;

function madeUpRun(size) {
  const trials = [];
  const problems = Array.from({ length: size }, (_, index) => {
    const [m, n, k] = [1 + ((index * 7919) % 8192), 1 + ((index * 104729) % 4096), 1024];
    const [key, flops, bytes] = [`gemm:m=${m},n=${n},k=${k}`, 2 * m * n * k, 4 * (m + n) * k];
    const floorMicros = Math.max(1, flops / 6e7);
    const own = Array.from({ length: trialsPerProblem }, (_, tile) => ({
      problem: key,
      stage: "search",
      kernel: { name: `gemm.tiled:tile=${tile}`, variant: "tiled", parameters: { tile } },
      outcome: { status: "measured", samplesMicros: [floorMicros * (2.2 + Math.sin(m + tile))] },
    }));
    const times = own.map(({ outcome }) => outcome.samplesMicros[0]);
    const micros = Math.min(...times);
    const facts = {
      key,
      count: 1,
      flops,
      bytes,
      floorMicros,
      peerMicros: null,
      kernel: own[times.indexOf(micros)].kernel.name,
    };
    if (index >= mostMeasured)
      return { ...facts, status: "predicted", micros: null, defaultMicros: null };
    trials.push(...own);
    return { ...facts, status: "tuned", micros, defaultMicros: times[0] };
  });
  const run = {
    device: { backend: "cuda", name: "A made-up card" },
    ceilings: { flopsPerMicro: 6e7, bytesPerMicro: 3e6, launchMicros: 1 },
    cache: "cold",
    trials: { measured: trials.length, reused: 0, failed: 0 },
    failures: [],
    unsupported: [],
    heldOutEfficiency: null,
    portfolio: [1, 2, 3, 4].map((kernels) => ({ kernels, efficiency: 1 - 0.1 ** kernels })),
    problems,
  };
  return { run, trials };
}

async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, Number(((user + system) / 1e6).toFixed(2))];
}

async function measure(size) {
  // A run has loaded these already.
  await import("../packages/autotune/dist/index.js");
  const { run, trials } = madeUpRun(size);
  const [report, loadSeconds] = await timed(() => import("../packages/report/dist/index.js"));
  const [html, renderSeconds] = await timed(() =>
    report.renderReport(report.resultsOf(run), { trials }),
  );
  return { problems: size, loadSeconds, renderSeconds, bytes: Buffer.byteLength(html) };
}

if (process.argv[2]) console.log(JSON.stringify(await measure(Number(process.argv[2]))));
else {
  const inFreshProcess = (size) =>
    JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), String(size)]));
  const rows = sizes.map(
    (size) =>
      Array.from({ length: repeats }, () => inFreshProcess(size)).sort(
        (a, b) => a.renderSeconds - b.renderSeconds,
      )[repeats >> 1],
  );
  console.table(rows);
  writeFileSync(
    new URL("results/report.json", import.meta.url),
    `${JSON.stringify({ node: process.version, rows }, null, 2)}\n`,
  );
}
