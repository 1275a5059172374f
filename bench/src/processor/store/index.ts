import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
import { formatProblem } from "@kernelpick/problem-key";
import { inChild } from "../../in-child.js";
import { withScratchFolder } from "../../paths.js";
import { rounded, times } from "../../statistics.js";
import { defineSuite, type Suite } from "../../suite.js";
import { machine } from "../machine.js";
import { deviceAt, problemAt, trialAt } from "./inputs.js";
import { measureNearest, type NearestTimes, type Population } from "./nearest.js";
import type { Opening, default as openAndAnswer } from "./open-store.child.js";

interface LargeStore {
  readonly fileMegabytes: number;
  readonly commitMillis: number;
  readonly openAndAnswer: Opening;
}

const populations: readonly Population[] = [
  { mixed: true, eligibleOneIn: 1 },
  { mixed: false, eligibleOneIn: 1 },
  { mixed: false, eligibleOneIn: 4 },
];

async function measureStore(path: string, trials: number): Promise<LargeStore> {
  const problems = times(trials / 100, (seed) => formatProblem(problemAt(seed)));
  const problemOf = (index: number): string => problems[index % problems.length] as string;
  const store = await openSqliteStore(path);
  const batch = trials / 20;
  for (let start = 0; start < trials; start += batch) {
    await store.add(times(batch, (index) => trialAt(start + index, problemOf(index))));
  }
  const singles = times(200, (index) => trialAt(`single ${index}`, problemOf(index)));
  const before = performance.now();
  for (const trial of singles) await store.add([trial]);
  const commitMillis = rounded((performance.now() - before) / singles.length);
  await store.close();

  const opened = await inChild<typeof openAndAnswer>(
    "open-store",
    [path, deviceAt(0), problemOf(0)],
    {
      ownPeakMemory: true,
    },
  );
  assert.equal(opened.answers.stats.trials, trials + singles.length);
  assert.ok(opened.answers.found > 0);
  return { fileMegabytes: rounded(statSync(path).size / 1e6), commitMillis, openAndAnswer: opened };
}

/** Nearest queries among 100,000 entries, and a store of a million trials. */
export const store: Suite = defineSuite({
  name: "store",
  async measure({ smoke }) {
    const entries = smoke ? 200 : 100_000;
    const nearest: NearestTimes[] = [];
    for (const population of populations) nearest.push(await measureNearest(entries, population));
    const large = await withScratchFolder((folder) =>
      measureStore(join(folder, "store.db"), 10 * entries),
    );
    const { node, ...host } = machine();
    return { machine: host, node, nearest, store: large };
  },
  figures: ({ nearest, store: { openAndAnswer: opening } }) => [
    { name: "index over scan, worst", value: Math.min(...nearest.map(({ speedUp }) => speedUp)) },
    { name: "opening, CPU s", value: opening.cpuSeconds },
    { name: "opening, peak MB", value: opening.peakMegabytes },
  ],
});
