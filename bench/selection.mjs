// Learns a selector from the train rows of each public timing matrix and scores it on the test
// rows, beside the published baselines; then times one selection in each exported language.
// Selectors of GEMMs that are named, such as one tuned on a GPU, are timed too.
//   node bench/selection.mjs [SELECTOR...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { transformSync } from "esbuild";
import { parseProblem } from "../packages/problem-key/dist/index.js";
import {
  exportSelector,
  learnSelector,
  parseSelector,
  readTimingMatrix,
  scoreSelector,
  select,
} from "../packages/selector/dist/index.js";

const data =
  process.env.KERNELPICK_DATA ?? fileURLToPath(new URL("../../shared/data", import.meta.url));
const baselines = JSON.parse(readFileSync(join(data, "selection/baselines.json"), "utf8")).matrices;
const peers = ["boosted_log_regret", "soft_tree_256", "nearest_log2", "pytorch_shipped"];
const otherSeeds = [2, 3];
const rounded = (value) => Number(value.toPrecision(4));
const mean = (values) => rounded(values.reduce((sum, value) => sum + value) / values.length);

function learnMatrix(name) {
  const text = gunzipSync(readFileSync(join(data, `selection/matrices/${name}.csv.gz`))).toString();
  const { train, test } = readTimingMatrix(
    text
      .trim()
      .split("\n")
      .map((line) => line.split(",")),
  );
  const before = process.cpuUsage();
  const { selector, leaves, heldOutEfficiency } = learnSelector([train]);
  const cpuSeconds = rounded(process.cpuUsage(before).user / 1e6);
  const { efficiency, fifthPercentile } = scoreSelector(selector, test);
  // A few test rows decide much, so another seed gives a noticeably different score.
  const reseeded = otherSeeds.map((seed) =>
    scoreSelector(learnSelector([train], { seed }).selector, test),
  );
  const known = peers.filter((peer) => baselines[name].methods[peer]);
  const row = {
    name,
    leaves,
    cpuSeconds,
    heldOutEfficiency: rounded(heldOutEfficiency),
    efficiency: rounded(efficiency),
    fifthPercentile: rounded(fifthPercentile),
    reseeded: reseeded.map((score) => rounded(score.efficiency)),
    peers: Object.fromEntries(known.map((peer) => [peer, baselines[name].methods[peer].geomean])),
  };
  console.error(JSON.stringify(row));
  return { row, selector, problems: test.rows.map(({ problem }) => problem) };
}

/** Long enough to meet a quiet moment on a shared machine. */
const timingSeconds = 5;

/** Each program asks about every problem in turn, for many rounds, and prints its best mean. */
const programs = {
  ts: (section) => `import { readFileSync } from "node:fs";
    import { select${section[0].toUpperCase()}${section.slice(1)} as choose } from "./selector.mjs";
    const problems = JSON.parse(readFileSync("problems.json", "utf8"));
    let best = Infinity;
    let sum = 0;
    while (performance.now() < ${1e3 * timingSeconds}) {
      const start = performance.now();
      for (const problem of problems) sum += choose(problem).name.length;
      best = Math.min(best, performance.now() - start);
    }
    console.log((best * 1e6) / problems.length, sum);`,
  c: (section, rows) => `#include <stdio.h>
    #include <time.h>
    #include "selector.h"
    kernelpick_${section}_problem problems[] = {${rows.join(",\n")}};
    const kernelpick_kernel *volatile chosen;
    static double nanos(void) {
      struct timespec now;
      clock_gettime(CLOCK_MONOTONIC, &now);
      return now.tv_sec * 1e9 + now.tv_nsec;
    }
    int main(void) {
      double best = 1e18;
      for (const double end = nanos() + ${timingSeconds}e9; nanos() < end;) {
        const double start = nanos();
        for (int at = 0; at < ${rows.length}; at++) chosen = kernelpick_select_${section}(&problems[at], NULL, NULL);
        best = fmin(best, nanos() - start);
      }
      printf("%f", best / ${rows.length});
    }`,
  python: (section) => `import json, timeit, selector
problems = json.load(open("problems.json"))
rounds = timeit.repeat(lambda: [selector.select_${section}(one) for one in problems], number=1, repeat=50)
print(min(rounds) * 1e9 / len(problems))`,
};

function initialisers(header, section, problems) {
  const body = new RegExp(`\\{([^{}]*)\\} kernelpick_${section}_problem;`).exec(header)[1];
  const fields = [...body.matchAll(/(\w+);/g)].map(([, field]) => field);
  const spelt = (value) => {
    const word = `KERNELPICK_${String(value).toUpperCase()}`;
    return typeof value !== "string"
      ? value
      : header.includes(`${word},`)
        ? word
        : "KERNELPICK_OTHER";
  };
  return problems.map((problem) => `{${fields.map((field) => spelt(problem[field]))}}`);
}

function timeSelection(name, selector, section, problems) {
  const folder = mkdtempSync(join(tmpdir(), "kernelpick-"));
  const write = (file, text) => writeFileSync(join(folder, file), text);
  const run = (program, ...words) =>
    Number.parseFloat(execFileSync(program, words, { cwd: folder }));
  const header = exportSelector(selector, "c");
  write("problems.json", JSON.stringify(problems));
  write("selector.h", header);
  write("main.c", programs.c(section, initialisers(header, section, problems)));
  write("selector.mjs", transformSync(exportSelector(selector, "ts"), { loader: "ts" }).code);
  write("main.mjs", programs.ts(section));
  write("selector.py", exportSelector(selector, "python"));
  run("cc", "-O2", "main.c", "-lm");
  const interpreted = Array.from({ length: 50 }, () => {
    const start = performance.now();
    for (const problem of problems) select(selector, problem);
    return ((performance.now() - start) * 1e6) / problems.length;
  });
  const row = {
    name,
    problems: problems.length,
    cNanos: rounded(run("./a.out")),
    typeScriptNanos: rounded(run(process.execPath, "main.mjs")),
    pythonNanos: rounded(run("python3", "-c", programs.python(section))),
    selectNanos: rounded(Math.min(...interpreted)),
  };
  rmSync(folder, { recursive: true });
  console.error(JSON.stringify(row));
  return row;
}

function kernelpick(...words) {
  const command = fileURLToPath(new URL("../apps/tuner/dist/main.js", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [command, ...words, "--json"]));
}

/** Asks a selector about GEMMs that it was not tuned on. */
function timeOnUnseen(name, path) {
  const { problems } = kernelpick("problems", join(data, "workloads/deepbench-training.csv"));
  const selector = parseSelector(readFileSync(path, "utf8"));
  return timeSelection(
    name,
    selector,
    "gemm",
    problems.map(({ key }) => parseProblem(key)),
  );
}

function timeTuned() {
  const folder = mkdtempSync(join(tmpdir(), "kernelpick-"));
  const ranges = "gemm:m=1..256,n=1..256,k=1..256,transA=N|T,transB=N|T";
  kernelpick(
    "tune",
    ranges,
    "--backend=wasm",
    "--budget=45s",
    "--out",
    folder,
    "--store",
    join(folder, "store.db"),
  );
  const row = timeOnUnseen("tuned-gemm", join(folder, "selector.json"));
  rmSync(folder, { recursive: true });
  return row;
}

const learnt = Object.keys(baselines).map(learnMatrix);
const matrices = learnt.map(({ row }) => row);
const selection = learnt
  .filter(({ problems }) => problems.length >= 500)
  .map(({ row, selector, problems }) => timeSelection(row.name, selector, "kernel", problems));
const result = {
  cpu: cpus()[0].model,
  node: process.version,
  efficiency: mean(matrices.map((row) => row.efficiency)),
  fifthPercentile: mean(matrices.map((row) => row.fifthPercentile)),
  peers: Object.fromEntries(
    peers.map((peer) => [peer, mean(matrices.flatMap((row) => row.peers[peer] ?? []))]),
  ),
  matrices,
  selection: [
    ...selection,
    timeTuned(),
    ...process.argv.slice(2).map((path) => timeOnUnseen(basename(dirname(path)), path)),
  ],
};
writeFileSync(
  new URL("results/selection.json", import.meta.url),
  `${JSON.stringify(result, null, 2)}\n`,
);
console.log(`efficiency ${result.efficiency}, fifth percentile ${result.fifthPercentile}`);
