import type { Configuration } from "@kernelpick/kernels";
import type { Space } from "@kernelpick/predicates";
import { createStrategy, type Strategy, type StrategyName } from "../search/index.js";
import { InterchangeError } from "./interchange-error.js";
import { priorFrom } from "./recorded-prior.js";
import { RecordedSpace } from "./recorded-space.js";
import type { Recording } from "./recording.js";

/** How to replay a recording. */
export interface ReplayOptions {
  /** How many distinct rows a run may try. Failed ones count. */
  readonly budget: number;
  /** Run i uses seed + i. */
  readonly seed: number;
  /** 1 unless given. */
  readonly runs?: number;
  /** `default` unless given. */
  readonly strategy?: StrategyName;
  /** Timings of the same kernel on other devices or problems. */
  readonly priors?: readonly Recording[];
  /** How many proposals are made before a time is told, as when compiling overlaps measuring. 0 unless given. */
  readonly ahead?: number;
  /** Leaves out the rows that this space lacks. */
  readonly within?: Space;
}

/** One search of a recording. */
export interface ReplayRun {
  /** The seed it ran with. */
  readonly seed: number;
  /** Rows, counted from 0, in the order tried. */
  readonly visited: readonly number[];
  /** The fastest of them, or null if all failed. */
  readonly best: number | null;
  /** The best time on offer / the best time found, or 0 if all failed. */
  readonly fractionOfOptimum: number;
}

/**
 * Runs the tuner's own search on recorded timings, which it learns only by asking for them.
 *
 * @param recording - The timings, from {@link readRecording}.
 * @param options - How many rows a run may try, the seed, and the strategy.
 * @throws {@link InterchangeError} if no row can be tried, or a prior is of another kernel.
 * @example
 * ```js
 * import { readRecording, replay } from "@kernelpick/autotune/interchange";
 *
 * const table = new TextEncoder().encode("tile,time_ms\n16,0.9\n32,0.4\n64,0.6\n");
 * const [run] = replay(readRecording(table, "timings.csv"), { budget: 3, seed: 1 });
 * console.log(run.fractionOfOptimum); // → 1
 * ```
 */
export function replay(recording: Recording, options: ReplayOptions): ReplayRun[] {
  const {
    budget,
    seed: firstSeed,
    runs = 1,
    strategy = "default",
    priors = [],
    ahead = 0,
    within,
  } = options;
  const offered = offeredRows(recording, within);
  const space = new RecordedSpace(offered);
  const hints = priorFrom(priors, space);
  const rowOf = (configuration: Configuration): number => space.rowOf(configuration) as number;
  const microsAt = (row: number): number => {
    const outcome = recording.rows[row]?.outcome;
    return outcome?.status === "measured" ? outcome.micros : Infinity;
  };
  const fastest = (rows: readonly number[]): number | null =>
    rows.reduce<number | null>(
      (best, row) => (microsAt(row) < microsAt(best ?? -1) ? row : best),
      null,
    );
  const optimum = microsAt(fastest(Array.from(space, rowOf)) ?? -1);

  return Array.from({ length: runs }, (_, run) => {
    const seed = firstSeed + run;
    const search = createStrategy(strategy, space, { seed, ...hints });
    const visited = drive(search, budget, ahead, (configuration) =>
      microsAt(rowOf(configuration)),
    ).map(rowOf);
    const best = fastest(visited);
    const fractionOfOptimum =
      best === null ? 0 : microsAt(best) === optimum ? 1 : optimum / microsAt(best);
    return { seed, visited, best, fractionOfOptimum };
  });
}

function offeredRows({ source, rows }: Recording, within?: Space): Map<number, Configuration> {
  const offered = new Map<number, Configuration>();
  for (const [row, { configuration, outcome }] of rows.entries()) {
    if (outcome.status !== "not-run" && (within?.contains(configuration) ?? true))
      offered.set(row, configuration);
  }
  if (offered.size > 0) return offered;
  const names = Object.keys(within?.parameters ?? {}).join(", ");
  throw new InterchangeError(
    within
      ? `no row of ${source} lies in the space, whose parameters are ${names}`
      : `no row of ${source} was ever run`,
  );
}

function drive(
  strategy: Strategy,
  budget: number,
  ahead: number,
  measure: (configuration: Configuration) => number,
): Configuration[] {
  const asked: Configuration[] = [];
  for (let told = 0; ; told++) {
    for (const proposal of strategy.ask(Math.min(told + ahead + 1, budget) - asked.length))
      asked.push(proposal);
    const next = asked[told];
    if (!next) return asked;
    const micros = measure(next);
    strategy.tell(next, micros === Infinity ? null : micros);
  }
}
