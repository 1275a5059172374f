/** What all suites with a peer share: rows of two times, and targets for their ratios. */
import { geomean, mean } from "./statistics.js";
import type { Figure, Speedups } from "./suite.js";

/** One case. A time is null unless its result was verified. */
export interface ComparedRow {
  readonly key: string;
  readonly micros: number | null;
  readonly peerMicros: number | null;
  /** Why it has no time, or its peer has none. */
  readonly failure?: string;
}

/** The least geometric mean that some of a suite's speedups should reach. */
export interface Target<Row = ComparedRow> {
  readonly atLeast?: number;
  /** Covers only so many of the lowest speedups. With 1, no case may fall short. */
  readonly worst?: number;
  /** Covers only some rows. */
  readonly where?: (row: Row) => boolean;
  /** The time to compare ours with, if not the peer's. */
  readonly against?: (row: Row) => number | null | undefined;
  /** Needed with `where` or `against`. */
  readonly name?: string;
}

/** The other side's time over ours for each row, or null if any is missing. */
function speedupsOf<Row extends ComparedRow>(
  rows: readonly Row[],
  against: Target<Row>["against"] = ({ peerMicros }) => peerMicros,
): number[] | null {
  const speedups = rows.map((row) => (against(row) ?? 0) / (row.micros ?? 0));
  const isWhole = speedups.every((speedup) => speedup > 0 && Number.isFinite(speedup));
  return isWhole && rows.length > 0 ? speedups : null;
}

/** The `speedup` of a result. */
export function summarise(rows: readonly ComparedRow[]): { geomean: number; least: number } | null {
  const speedups = speedupsOf(rows);
  return speedups && { geomean: geomean(speedups), least: Math.min(...speedups) };
}

/** The geometric mean and the worst case, with their targets, and then every other target. */
export function speedupFigures<Row extends ComparedRow>(
  rows: readonly Row[],
  targets: readonly Target<Row>[] = [],
): Figure[] {
  const figures = [{}, { worst: 1 }, ...targets].map((target: Target<Row>): Figure => {
    const { atLeast, worst, where = () => true, against, name = nameOf(worst) } = target;
    const covered = rows.filter(where);
    const each = speedupsOf(covered, against);
    if (!each) return { name, value: null, atLeast };
    const value = geomean(each.toSorted((a, b) => a - b).slice(0, worst));
    return { name, value, atLeast, ...(!worst && { speedups: describe(covered, each) }) };
  });
  return [...new Map(figures.map((figure) => [figure.name, figure])).values()];
}

function describe(rows: readonly ComparedRow[], speedups: readonly number[]): Speedups {
  const ours = rows.map(({ micros }) => micros ?? 0);
  const theirs = ours.map((micros, at) => micros * (speedups[at] ?? 0));
  const total = mean(theirs) / mean(ours);
  return { cases: rows.length, geomean: geomean(speedups), total, least: Math.min(...speedups) };
}

function nameOf(worst: number | undefined): string {
  if (worst === undefined) return "geometric mean";
  return worst === 1 ? "worst" : `worst ${worst}`;
}

export function failuresOf(rows: readonly ComparedRow[]): string[] {
  return rows.flatMap(({ key, failure }) => (failure ? `${key}: ${failure}` : []));
}

export function formatRow({ key, micros, peerMicros, failure }: ComparedRow): string {
  const time = (of: number | null): string => `${of?.toFixed(2) ?? "-"} µs`.padStart(13);
  const speedup = micros && peerMicros ? `${(peerMicros / micros).toFixed(2)}×` : "";
  return `${time(micros)}${time(peerMicros)}${speedup.padStart(9)}  ${key} ${failure ?? ""}`.trimEnd();
}
