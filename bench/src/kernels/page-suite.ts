/** A suite that tunes in Chromium, as a visitor's browser would, and races the untuned choices. */
import type { Benchmark } from "@kernelpick/autotune";
import { failuresOf, formatRow, speedupFigures, summarise } from "../comparison.js";
import { chromiumPackages, inChromium } from "../in-chromium.js";
import { benchPath } from "../paths.js";
import type { Settings, Suite } from "../suite.js";
import type { KernelResult, KernelSuite } from "./kernel-suite.js";
import { emptyStore, keepTuning } from "./tune-afresh.js";
import type tuneAndRace from "./tune-and-race.browser.js";
import { casesOf, filesOf, type Shapes } from "./workload.js";

interface PageSuite extends Shapes, Pick<KernelSuite, "name" | "budgetSeconds" | "targets"> {
  readonly leastTrialsPerSecond: number;
}

interface PageResult extends KernelResult {
  /** While it searches, and over the whole run with its starting up, races and learning. */
  readonly trialsPerSecond: { readonly searching: number; readonly overall: number };
}

export function pageSuite(suite: PageSuite): Suite<PageResult> {
  return {
    name: suite.name,
    needs: { data: filesOf(suite), packages: chromiumPackages },
    measure: (settings) => measure(suite, settings),
    figures: ({ rows, trialsPerSecond }) => [
      ...speedupFigures(rows, suite.targets),
      {
        name: "trials a second while searching",
        value: trialsPerSecond.searching,
        atLeast: suite.leastTrialsPerSecond,
      },
      { name: "trials a second overall", value: trialsPerSecond.overall },
    ],
    failures: ({ rows }) => failuresOf(rows),
  };
}

async function measure(suite: PageSuite, settings: Settings): Promise<PageResult> {
  const { budgetSeconds = settings.smoke ? 0 : suite.budgetSeconds } = settings;
  const { tuned, timed } = await casesOf(suite, settings);
  const problems = tuned.entries.map(({ problem, count }) => ({ problem, count }));
  const { tuning, tuningSeconds, searchRate, trials, benchmark } = await inChromium<
    typeof tuneAndRace
  >(
    "tune-and-race",
    [{ problems, budgetSeconds }, timed],
    { "/trial-worker.js": benchPath("dist/trial-worker.browser.js") },
    // Keeping the clock up is the tuner's own job.
    { holdsClock: false },
  );
  const store = await emptyStore(suite.name);
  await store.add(trials).finally(() => store.close());
  await keepTuning(suite.name, tuning, tuningSeconds);
  const { rows } = benchmark as Benchmark;
  for (const row of rows) console.log(formatRow(row));
  return {
    device: tuning.device,
    cache: tuning.cache,
    tuningSeconds,
    trialsPerSecond: {
      searching: searchRate,
      overall: trials.filter(({ stage }) => stage === "search").length / tuningSeconds,
    },
    speedup: summarise(rows),
    ...(benchmark as Benchmark),
  };
}
