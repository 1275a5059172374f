import type { Configuration } from "@kernelpick/kernels";
import type { StrategyOptions } from "../search/index.js";
import { InterchangeError, quoted } from "./interchange-error.js";
import { keyOf, type RecordedSpace } from "./recorded-space.js";
import type { Recording } from "./recording.js";

const startCount = 4;

/** What other devices' timings suggest: the geometric mean over them of time / best time. */
export function priorFrom(
  recordings: readonly Recording[],
  space: RecordedSpace,
): Pick<StrategyOptions, "prior" | "starts"> {
  if (recordings.length === 0) return {};
  const tables = recordings.map((recording) => logSlowdowns(recording, space));
  const costs = new Map<string, number>();
  const guesses: { configuration: Configuration; cost: number }[] = [];
  for (const configuration of space) {
    const key = keyOf(configuration, space.varied);
    const known = tables.flatMap((table) => table.get(key) ?? []);
    if (known.length === 0) continue;
    const cost = known.reduce((sum, slowdown) => sum + slowdown) / known.length;
    costs.set(key, cost);
    guesses.push({ configuration, cost });
  }
  return {
    prior: (configuration) => costs.get(keyOf(configuration, space.varied)),
    starts: guesses
      .sort((a, b) => a.cost - b.cost)
      .slice(0, startCount)
      .map(({ configuration }) => configuration),
  };
}

/** The logarithm of time / best time, by key. A failure counts as the recording's worst time. */
function logSlowdowns({ source, rows }: Recording, space: RecordedSpace): Map<string, number> {
  const missing = space.varied.find((name) => rows[0]?.configuration[name] === undefined);
  if (missing !== undefined) {
    throw new InterchangeError(
      `${source} cannot be a prior: it has no parameter ${quoted(missing)}`,
    );
  }
  const logTimes = new Map<string, number>();
  for (const { configuration, outcome } of rows) {
    if (space.rowOf(configuration) === undefined) continue;
    const key = keyOf(configuration, space.varied);
    const logTime =
      outcome.status === "measured" ? Math.log(outcome.micros || Number.MIN_VALUE) : Infinity;
    logTimes.set(key, Math.min(logTime, logTimes.get(key) ?? Infinity));
  }
  const finite = Float64Array.from(logTimes.values()).filter(Number.isFinite).sort();
  const [best, worst] = [finite.at(0), finite.at(-1)];
  if (best === undefined || worst === undefined) {
    throw new InterchangeError(
      `${source} cannot be a prior: it has a time for none of the table's configurations`,
    );
  }
  for (const [key, logTime] of logTimes) logTimes.set(key, Math.min(logTime, worst) - best);
  return logTimes;
}
