/** Tunes in a page, and races the selector against the untuned choices there. */
import { type Benchmark, bench, type TuneOptions, type Tuning } from "@kernelpick/autotune";
import { startWorkerRunner, tuneInBrowser } from "@kernelpick/autotune/browser";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";

interface Outcome {
  readonly tuning: Tuning;
  readonly tuningSeconds: number;
  /** How many trials the search made in a second. */
  readonly searchRate: number;
  readonly trials: readonly Trial[];
  readonly benchmark?: Benchmark;
}

export default async function tuneAndRace(
  options: Pick<TuneOptions, "problems" | "budgetSeconds">,
  timed: readonly Problem[],
): Promise<Outcome> {
  const trials: Trial[] = [];
  const start = performance.now();
  let [searchStart, searchRate] = [start, 0];
  const tuning = await tuneInBrowser({
    ...options,
    backend: "webgpu",
    onTrial: (trial) => trials.push(trial),
    onPhase(phase): void {
      if (phase === "searching") searchStart = performance.now();
      if (phase === "comparing")
        searchRate = (1000 * trials.length) / (performance.now() - searchStart);
    },
  });
  const tuned = { tuning, tuningSeconds: (performance.now() - start) / 1000, searchRate, trials };
  const { selector } = tuning;
  if (!selector) return tuned;
  const runner = await startWorkerRunner([{ backend: "webgpu" }]);
  const racing = bench({ problems: timed, selector, runner, against: "untuned" });
  return { ...tuned, benchmark: await racing.finally(() => runner.close()) };
}
