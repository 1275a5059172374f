// Races the runtime's built-in choice against the untuned one, on shapes drawn at random.
// Usage, after a build: node bench/defaults.mjs cuda|webgpu [--shapes 40] [--out FILE]
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { startRunner } from "../packages/autotune/dist/node/index.js";
import {
  gemmFamily,
  resolveKernel,
  seededRandom,
  topkFamily,
} from "../packages/kernels/dist/index.js";
import { formatProblem } from "../packages/problem-key/dist/index.js";
import { Chooser } from "../packages/runtime/dist/choose/chooser.js";
import { gemmPortfolios, topkPortfolios } from "../packages/runtime/dist/defaults/portfolios.js";
import { readWorkload } from "../packages/workloads/dist/index.js";
import { median } from "./gemm-suites.mjs";

const dense = "gemm:m=128..8192,n=1..2048,k=128..8192,transA=N|T,bias=false|true";
const lines = "topk:rows=1..1024,n=256..262144,k=1..256";
const suites = {
  cuda: [dense, `${dense},type=f16|bf16`, lines],
  webgpu: [
    dense,
    `${dense},type=f16`,
    "gemm:m=512..16384,n=1..512,k=1536|3072,typeA=q4,blockSize=32|64",
    lines,
  ],
};
const shipped = {
  gemm: { kernels: gemmFamily, portfolios: gemmPortfolios },
  topk: { kernels: topkFamily, portfolios: topkPortfolios },
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { shapes: { type: "string", default: "40" }, out: { type: "string" } },
});
const [backend] = positionals;
if (!Object.hasOwn(suites, backend)) throw new Error("name a back end: cuda or webgpu");

const runner = await startRunner({ backend });
const { device } = runner;
const random = seededRandom(1);

function entrantsFor(problem) {
  const { kernels: family } = shipped[problem.op];
  const { kernel, via } = new Chooser(shipped[problem.op], device).choose(problem);
  const untuned = resolveKernel(family, family.defaults(problem, device)[0]);
  return { problem, via, entrants: kernel.name === untuned.name ? [kernel] : [kernel, untuned] };
}

async function race({ problem, via, entrants }) {
  const job = { id: crypto.randomUUID(), problem, entrants, cache: "cold", stage: "final" };
  const outcomes = await runner.measure({ ...job, limitSeconds: 30 });
  const failure = outcomes.find(({ status }) => status !== "measured");
  if (failure) throw new Error(`${formatProblem(problem)}: ${failure.reason}`);
  const [micros, defaultMicros = micros] = outcomes.map(({ samplesMicros }) =>
    median(samplesMicros),
  );
  return { key: formatProblem(problem), kernel: entrants[0].name, via, micros, defaultMicros };
}

async function measureSuite(workload) {
  const { ranges } = await readWorkload([workload]);
  const draws = Array.from({ length: Number(flags.shapes) }, (_, draw) =>
    ranges[draw % ranges.length].sample(random).map(entrantsFor),
  ).flat();
  await Promise.all(draws.flatMap(({ entrants }) => entrants.map((one) => runner.compile(one))));
  const rows = [];
  for (const draw of draws) rows.push(await race(draw));
  const gains = rows.map(({ micros, defaultMicros }) => defaultMicros / micros);
  const geomean = Math.exp(gains.reduce((sum, gain) => sum + Math.log(gain), 0) / gains.length);
  const least = Math.min(...gains);
  console.log(`${workload}: geometric mean ${geomean.toFixed(3)}, worst ${least.toFixed(2)}`);
  return { workload, gain: { geomean, least }, rows };
}

const results = [];
try {
  for (const workload of suites[backend]) results.push(await measureSuite(workload));
} finally {
  runner.close();
}
writeFileSync(
  flags.out ?? new URL(`results/${backend}-defaults.json`, import.meta.url),
  `${JSON.stringify({ device, cache: "cold", suites: results }, null, 2)}\n`,
);
