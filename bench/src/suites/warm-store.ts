/** What a store that knows a nearby problem saves a search. */
import { type Runner, tune } from "@kernelpick/autotune";
import { startRunner } from "@kernelpick/autotune/node";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { medianMicros, memoryStore, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas } from "@kernelpick/problem-key";
import { geomean, median } from "../statistics.js";
import { defineSuite, type Suite } from "../suite.js";

interface Outcome {
  /** The trial at which it came to the nearby problem's winner; null if it never did. */
  readonly reachedAt: number | null;
  readonly trials: number;
  /** The best over the untuned choice among its first few trials. */
  readonly earlyGain: number;
  /** Over the untuned choice, in its final race. */
  readonly gain: number;
}

interface Row {
  readonly tuned: string;
  readonly key: string;
  readonly warm: Outcome;
  readonly empty: Outcome;
}

const pairs = [
  ["gemm:m=192,n=96,k=160", "gemm:m=200,n=96,k=160"],
  ["gemm:m=320,n=9,k=448", "gemm:m=384,n=9,k=416"],
  ["gemm:m=1856,n=1,k=256", "gemm:m=2048,n=1,k=288"],
  ["gemm:m=512,n=5,k=384", "gemm:m=576,n=6,k=384"],
  ["gemm:m=128,n=33,k=512", "gemm:m=160,n=33,k=448"],
] as const;
/** The second search is short, since a long one ends alike from any start. */
const shortShare = 0.2;
const earlyTrials = 3;

async function search(
  key: string,
  store: TrialStore,
  runner: Runner,
  budgetSeconds: number,
): Promise<{ tried: string[]; winner: string | null; earlyGain: number; gain: number }> {
  const problems = [{ problem: builtInSchemas.parse(key) }];
  const tuning = await tune({ problems, runners: [runner], store, budgetSeconds });
  const { kernel: winner = null, micros, defaultMicros } = tuning.problems[0] ?? {};
  const trials = await store.find({ problem: key });
  const searched = trials.filter(({ stage }) => stage === "search");
  const tried = searched.map(({ kernel }) => kernel.name);
  const earlyGains = searched
    .slice(0, earlyTrials)
    .map((trial) => (trial.reference ? trial.reference.micros / medianMicros(trial) : 1));
  return {
    tried,
    winner,
    earlyGain: Math.max(...earlyGains),
    gain: micros && defaultMicros ? defaultMicros / micros : 1,
  };
}

export const warmStore: Suite<{ device: DeviceInfo; rows: Row[] }> = defineSuite({
  name: "warm-store",
  async measure({ backend = "wasm", smoke, budgetSeconds = smoke ? 1 : 15 }) {
    const runner = await startRunner({ backend });
    const rows: Row[] = [];
    for (const [tuned, key] of pairs.slice(0, smoke ? 1 : undefined)) {
      const store = memoryStore();
      const { winner } = await search(tuned, store, runner, budgetSeconds);
      async function outcomeWith(given: TrialStore): Promise<Outcome> {
        const { tried, earlyGain, gain } = await search(
          key,
          given,
          runner,
          shortShare * budgetSeconds,
        );
        return {
          reachedAt: tried.indexOf(winner ?? "") + 1 || null,
          trials: tried.length,
          earlyGain,
          gain,
        };
      }
      rows.push({
        tuned,
        key,
        warm: await outcomeWith(store),
        empty: await outcomeWith(memoryStore()),
      });
    }
    runner.close();
    return { device: runner.device, rows };
  },
  figures: ({ rows }) =>
    (["warm", "empty"] as const).flatMap((store) => {
      const reachedAt = median(rows.map((row) => row[store].reachedAt ?? Infinity));
      return [
        {
          name: `${store}: trial of the nearby winner`,
          value: Number.isFinite(reachedAt) ? reachedAt : null,
        },
        {
          name: `${store}: gain after ${earlyTrials} trials`,
          value: geomean(rows.map((row) => row[store].earlyGain)),
        },
        {
          name: `${store}: gain of a short search`,
          value: geomean(rows.map((row) => row[store].gain)),
        },
      ];
    }),
});
