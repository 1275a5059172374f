// Times the loading of each published Tensile file and of a 32 MB one, beside the parser alone on
// the same bytes, and then one selection. Each figure is CPU time, the median of fresh processes.
//   node bench/tensile.mjs
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseProblem } from "../packages/problem-key/dist/index.js";
import { openTensile } from "../packages/selector/dist/tensile/index.js";

const require = createRequire(new URL("../packages/selector/", import.meta.url));
const { dump, load } = require("js-yaml");
const { decode } = require("@msgpack/msgpack");
const data =
  process.env.KERNELPICK_DATA ?? fileURLToPath(new URL("../../shared/data", import.meta.url));
const rounded = (value) => Number(value.toPrecision(3));

function timed(work) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return { result, cpuMillis: (user + system) / 1e3, wallMillis: performance.now() - start };
}

function parseOnly(path) {
  const bytes = readFileSync(path);
  const { cpuMillis } = timed(() => (path.endsWith(".dat") ? decode(bytes) : load(String(bytes))));
  return { parserCpuMillis: cpuMillis };
}

function loadAndSelect(path) {
  const { result: library, cpuMillis, wallMillis } = timed(() => openTensile(path));
  const peakMebibytes = process.resourceUsage().maxRSS / 1024;
  const problems = Array.from({ length: 500 }, (_, at) => {
    const [m, n, k] = [37, 53, 71].map((step) => 8 * (1 + ((at * step) % 512)));
    return parseProblem(`gemm:m=${m},n=${n},k=${k},${library.serves ?? "type=f32"}`);
  });
  const selecting = timed(() => problems.map((problem) => library.select(problem)));
  const selectMicros = (1e3 * selecting.cpuMillis) / problems.length;
  return { loadCpuMillis: cpuMillis, loadWallMillis: wallMillis, peakMebibytes, selectMicros };
}

function medians(job, path, repeats) {
  const words = [fileURLToPath(import.meta.url), job, path];
  const runs = Array.from({ length: repeats }, () =>
    JSON.parse(execFileSync(process.execPath, words)),
  );
  const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[repeats >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [name, rounded(median(name))]));
}

function measure(file, path, repeats) {
  const figures = { ...medians("load", path, repeats), ...medians("parse", path, repeats) };
  return { file, bytes: statSync(path).size, ...figures };
}

/** A published file, with its solutions and rows repeated at other sizes. */
function writeLarge(path) {
  const source = join(data, "tensile/rocblas/euclidean/vega10_Cijk_Alik_Bjlk_SB.yaml");
  const logic = load(readFileSync(source, "utf8"));
  const [solutions, table] = [logic[5], logic[7]];
  const copies = Array.from({ length: Math.ceil(32e6 / dump(logic).length) }, (_, copy) => copy);
  logic[5] = copies.flatMap(() => solutions);
  logic[7] = copies.flatMap((copy) =>
    table.map(([[m, ...sizes], [position, speed]]) => [
      [m + copy, ...sizes],
      [position + copy * solutions.length, speed],
    ]),
  );
  writeFileSync(path, dump(logic, { noRefs: true }));
}

const [job, target] = process.argv.slice(2);
if (job) {
  console.log(JSON.stringify(job === "load" ? loadAndSelect(target) : parseOnly(target)));
} else {
  const rows = readdirSync(join(data, "tensile"), { recursive: true })
    .filter((name) => /\.(yaml|dat)$/.test(name))
    .sort()
    .map((name) => measure(name, join(data, "tensile", name), 3));
  const scratch = mkdtempSync(join(tmpdir(), "kernelpick-"));
  writeLarge(join(scratch, "large.yaml"));
  rows.push(measure("vega10, enlarged", join(scratch, "large.yaml"), 1));
  rmSync(scratch, { recursive: true });
  console.table(rows.map((row) => ({ ...row, file: row.file.slice(-40) })));
  const results = { processor: cpus()[0].model, node: process.version, rows };
  writeFileSync(
    new URL("results/tensile.json", import.meta.url),
    `${JSON.stringify(results, null, 2)}\n`,
  );
}
