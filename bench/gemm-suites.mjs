/** The shapes of the suites with JavaScript peers, and the steps that those suites share. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tune } from "../packages/autotune/dist/index.js";
import { openSqliteStore } from "../packages/kernel-cache-nearest/dist/sqlite/index.js";
import { gemm } from "../packages/problem-key/dist/index.js";
import { formatSelector } from "../packages/selector/dist/index.js";

const dense = (shapes) => shapes.map(([m, n, k]) => gemm({ m, n, k }));

/** DeepBench's inference GEMMs for small devices. */
export const deviceProblems = dense([
  [5124, 700, 2048],
  [35, 700, 2048],
  [3072, 1, 1024],
  [64, 1, 1216],
  [3072, 1500, 1024],
  [128, 1500, 1280],
  [3072, 1500, 128],
  [128, 1, 1024],
  [3072, 1, 128],
  [176, 1500, 1408],
  [4224, 1500, 176],
  [128, 1, 1408],
  [4224, 1, 128],
]);

export const gpuProblems = dense([
  [4096, 4096, 4096],
  [1024, 1024, 1024],
  [4096, 64, 4096],
  [35, 1500, 2560],
  [7680, 1, 2560],
  [512, 4, 32768],
]);

/** TinyLlama's 4-bit weights, for one token and for a prompt of 512. */
export const tinyLlamaProblems = [1, 512].flatMap((n) =>
  [
    [2048, 2048],
    [2560, 2048],
    [5632, 2048],
    [2048, 5632],
    [32000, 2048],
  ].map(([m, k]) => gemm({ m, n, k, typeA: "q4", blockSize: 32 })),
);

/** Tunes from an empty store, which is left in `kernelpick-out/<suite>` with the selector. */
export async function tuneAfresh(suite, runner, problems, options) {
  const folder = `kernelpick-out/${suite}`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const store = await openSqliteStore(`${folder}/store.db`, { create: true });
  const start = performance.now();
  const { selector, trials } = await tune({
    problems: problems.map((problem) => ({ problem })),
    runners: [runner],
    store,
    ...options,
  });
  const tuningSeconds = (performance.now() - start) / 1000;
  await store.close();
  writeFileSync(`${folder}/selector.json`, formatSelector(selector));
  console.log(`${trials.measured} trials passed and ${trials.failed} failed`);
  return { selector, tuningSeconds };
}

export function median(samples) {
  return samples.toSorted((first, second) => first - second)[samples.length >> 1];
}

/** A row's fields for the fastest of `peers`, each a `name`, `micros` and `relativeError`. */
export function fastestPeer(peers) {
  const [best] = peers.toSorted((first, second) => first.micros - second.micros);
  return { peer: best.name, peerMicros: best.micros, peerRelativeError: best.relativeError, peers };
}

/** Prints a suite's rows, and writes it in the format of `kernelpick bench --json`. */
export function report(suite, { rows, ...summary }) {
  const ratios = rows.map(({ micros, peerMicros }) => peerMicros / micros);
  const logarithms = ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0);
  const speedup = { geomean: Math.exp(logarithms / ratios.length), least: Math.min(...ratios) };
  const names = new Set(rows.flatMap(({ peers }) => peers.map(({ name }) => name)));
  const peer = `${names.size > 1 ? "the fastest of " : ""}${[...names].join(", ")}`;
  const path = new URL(`results/${suite}.json`, import.meta.url);
  writeFileSync(path, `${JSON.stringify({ ...summary, speedup, peer, rows }, null, 2)}\n`);
  for (const [index, row] of rows.entries()) {
    const times = [row.micros, row.peerMicros].map((micros) => micros.toFixed(1).padStart(10));
    console.log(row.key.padEnd(48), ...times, `${ratios[index].toFixed(2)}×`, row.peer);
  }
  console.log(`Against ${peer}: geometric mean ${speedup.geomean.toFixed(2)}×`);
}
