/** What a store that knows a nearby problem saves a search. */
import { type Runner, tune } from "@kernelpick/autotune";
import { startRunner } from "@kernelpick/autotune/node";
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  medianMicros,
  memoryStore,
  type Trial,
  type TrialStore,
} from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas } from "@kernelpick/problem-key";
import { median } from "../statistics.js";
import { defineSuite, type Suite } from "../suite.js";

interface Row {
  readonly tuned: string;
  readonly key: string;
  /** How many trials each search took to come near the best that either found; null if it never did. */
  readonly warmTrials: number | null;
  readonly emptyTrials: number | null;
}

const pairs = [
  ["gemm:m=192,n=96,k=160", "gemm:m=200,n=96,k=160"],
  ["gemm:m=1536,n=9,k=384", "gemm:m=1536,n=10,k=384"],
  ["gemm:m=64,n=384,k=384", "gemm:m=64,n=352,k=352"],
] as const;
const near = 1.03;

/** Each trial's time over the untuned choice's, in the order of the search. */
async function search(
  key: string,
  store: TrialStore,
  runner: Runner,
  budgetSeconds: number,
): Promise<number[]> {
  const ratios = new Map<string, number>();
  function onTrial(trial: Trial): void {
    if (trial.problem !== key || trial.stage !== "search") return;
    const { kernel, reference } = trial;
    const ratio = reference
      ? ((ratios.get(reference.kernel) ?? 1) * medianMicros(trial)) / reference.micros
      : 1;
    ratios.set(kernel.name, trial.outcome.status === "measured" ? ratio : Infinity);
  }
  await tune({
    problems: [{ problem: builtInSchemas.parse(key) }],
    runners: [runner],
    store,
    budgetSeconds,
    onTrial,
  });
  return [...ratios.values()];
}

export const warmStore: Suite<{ device: DeviceInfo; rows: Row[] }> = defineSuite({
  name: "warm-store",
  async measure({ backend = "wasm", smoke, budgetSeconds = smoke ? 1 : 15 }) {
    const runner = await startRunner({ backend });
    const rows: Row[] = [];
    for (const [tuned, key] of pairs.slice(0, smoke ? 1 : undefined)) {
      const store = memoryStore();
      await search(tuned, store, runner, budgetSeconds);
      const warm = await search(key, store, runner, budgetSeconds);
      const empty = await search(key, memoryStore(), runner, budgetSeconds);
      const bar = near * Math.min(...warm, ...empty);
      const trialsOf = (ratios: number[]): number | null =>
        ratios.findIndex((of) => of <= bar) + 1 || null;
      rows.push({ tuned, key, warmTrials: trialsOf(warm), emptyTrials: trialsOf(empty) });
    }
    runner.close();
    return { device: runner.device, rows };
  },
  figures: ({ rows }) =>
    (["warm", "empty"] as const).map((store) => {
      const trials = median(rows.map((row) => row[`${store}Trials`] ?? Infinity));
      return {
        name: `median trials to within 3%, ${store} store`,
        value: Number.isFinite(trials) ? trials : null,
      };
    }),
});
