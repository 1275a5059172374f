// Nearest queries among 100,000 entries, and a store of a million trials.
// Usage, after a build: node bench/store.mjs
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { NearestCache, problemDistance } from "../packages/kernel-cache-nearest/dist/index.js";
import { openSqliteStore } from "../packages/kernel-cache-nearest/dist/sqlite/index.js";
import { formatProblem } from "../packages/problem-key/dist/index.js";
import { devices, problemAt, trialAt } from "./store-inputs.mjs";

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const round = (value) => Number(value.toPrecision(3));

function cpuMicros(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** The strongest plain scan: positions worked out beforehand, and packed into typed arrays. */
function packedScan(problems, isEligible) {
  const positions = problems.map(problemDistance.locate);
  const labelSets = [...new Set(positions.map(({ labels }) => labels.join()))];
  const labelSetOf = Uint8Array.from(positions, ({ labels }) => labelSets.indexOf(labels.join()));
  const packed = Float64Array.from(positions.flatMap(({ coordinates }) => coordinates));
  return (query) => {
    const { labels, coordinates } = problemDistance.locate(query);
    const gaps = labelSets.map(
      (set) => 2 * set.split(",").filter((label, index) => label !== labels[index]).length,
    );
    const axes = coordinates.length;
    let best = -1;
    let least = Infinity;
    for (let entry = 0; entry < labelSetOf.length; entry++) {
      let sum = 0;
      for (let axis = 0; axis < axes; axis++) {
        sum += Math.abs(coordinates[axis] - packed[entry * axes + axis]);
      }
      sum += gaps[labelSetOf[entry]];
      if (sum < least && isEligible(entry)) [best, least] = [entry, sum];
    }
    return best;
  };
}

function measureNearest({ mixed, eligibleOneIn }) {
  const problems = range(100_000, (seed) => problemAt(seed, { mixed }));
  const queries = range(2000, (seed) => problemAt(`query ${seed}`, { mixed }));
  const isEligible = (entry) => entry % eligibleOneIn === 0;
  const cache = new NearestCache(problemDistance);
  const indexed = (query) => cache.query(query, isEligible).nearest().value;
  const buildMicros = cpuMicros(() => {
    for (const [entry, problem] of problems.entries()) cache.add(problem, entry);
    indexed(queries[0]);
  });
  const scanned = packedScan(problems, isEligible);
  const checked = queries.slice(0, 300);
  assert.deepEqual(checked.map(indexed), checked.map(scanned));

  const perQuery = (answer, asked) => cpuMicros(() => asked.map(answer)) / asked.length;
  const rounds = range(5, () => [
    perQuery(indexed, queries),
    perQuery(scanned, checked.slice(0, 50)),
  ]);
  const median = (side) => rounds.map((times) => times[side]).sort((a, b) => a - b)[2];
  return {
    mixed,
    eligibleOneIn,
    sameAnswers: checked.length,
    buildSeconds: round(buildMicros / 1e6),
    queryMicros: round(median(0)),
    scanMicros: round(median(1)),
    speedUp: round(median(1) / median(0)),
  };
}

/** In a new process, so that loading the library counts, and the peak memory is the store's own. */
function openAndAnswer(path, problem) {
  const module = new URL("../packages/kernel-cache-nearest/dist/sqlite/index.js", import.meta.url);
  const script = `
    const [path, problem, device] = JSON.parse(process.argv[1]);
    const store = await (await import("${module}")).openSqliteStore(path);
    const stats = await store.stats();
    const problems = (await store.problems({ device })).length;
    const found = (await store.find({ device, problem })).length;
    await store.close();
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
    console.log(JSON.stringify([{ stats, problems, found }, performance.now() / 1e3, cpuSeconds, maxRSS]));`;
  const words = ["--input-type=module", "-e", script, JSON.stringify([path, problem, devices[0]])];
  // Through a shell that stays, as a direct child would inherit this process's peak memory.
  const printed = execFileSync("sh", ["-c", '"$@"; exit', "sh", process.execPath, ...words]);
  const [answers, seconds, cpuSeconds, peakKibibytes] = JSON.parse(printed);
  const peakMegabytes = round((peakKibibytes * 1024) / 1e6);
  return { answers, seconds: round(seconds), cpuSeconds: round(cpuSeconds), peakMegabytes };
}

async function measureStore(path) {
  const problems = range(10_000, (seed) => formatProblem(problemAt(seed)));
  const store = await openSqliteStore(path);
  const batch = 50_000;
  for (let start = 0; start < 1_000_000; start += batch) {
    await store.add(
      range(batch, (index) => trialAt(start + index, problems[index % problems.length])),
    );
  }
  const singles = range(200, (index) => trialAt(`single ${index}`, problems[index]));
  const before = performance.now();
  for (const trial of singles) await store.add([trial]);
  const commitMillis = round((performance.now() - before) / singles.length);
  await store.close();
  const opened = openAndAnswer(path, problems[0]);
  assert.equal(opened.answers.stats.trials, 1_000_000 + singles.length);
  assert.ok(opened.answers.found > 0);
  return { fileMegabytes: round(statSync(path).size / 1e6), commitMillis, openAndAnswer: opened };
}

const folder = mkdtempSync(join(tmpdir(), "kernelpick-bench-"));
try {
  const nearest = [
    { mixed: true, eligibleOneIn: 1 },
    { mixed: false, eligibleOneIn: 1 },
    { mixed: false, eligibleOneIn: 4 },
  ].map(measureNearest);
  console.table(nearest);
  const store = await measureStore(join(folder, "store.db"));
  const machine = { cpu: cpus()[0].model, cores: cpus().length, load: round(loadavg()[0]) };
  const text = `${JSON.stringify({ machine, node: process.version, nearest, store }, null, 2)}\n`;
  writeFileSync(new URL("results/store.json", import.meta.url), text);
  console.dir(store, { depth: null });
} finally {
  rmSync(folder, { recursive: true });
}
