/** The tables of the suites that have a peer. */
import { suiteNamed } from "../suites/index.js";
import { type Cells, markdownTable } from "./markdown.js";
import { hardwareOf, type Result, type Row } from "./results.js";

const formatRatio = (ratio: number): string => ratio.toFixed(ratio < 10 ? 2 : 1);

function timingOf({ between, device, rows = [] }: Result): string | undefined {
  if (between) return "between others";
  // Only a single kernel has a name, and only a GPU can overlap one call with the next.
  const isKernel = rows.some((row) => "kernel" in row && row.kernel);
  return isKernel && device?.backend !== "wasm" ? "back to back" : undefined;
}

/** How a result was taken. */
export function conditionsOf(result: Result): Cells {
  const { tuningSeconds } = result;
  return {
    Hardware: hardwareOf(result),
    Tuning: tuningSeconds ? `${Math.round(tuningSeconds)} s` : "none",
    Calls: timingOf(result),
  };
}

/** The speedups of a whole suite, and then those of each part that it has a figure for. */
export function speedupsOf(suite: string, result: Result): { name: string; cells: Cells }[] {
  return suiteNamed(suite)
    .figures(result)
    .flatMap(({ name, speedups }) => {
      if (!speedups) return [];
      const cells = {
        Cases: speedups.cases,
        "Geometric mean": `**${formatRatio(speedups.geomean)}**`,
        "Total time": formatRatio(speedups.total),
        Worst: formatRatio(speedups.least),
      };
      return { name, cells };
    });
}

/** Every case of a result, with whatever else was timed beside the peer. */
export function casesTable({ rows = [], otherRows = [] }: Result): string {
  const isSlow = rows.every(({ micros }) => (micros ?? 0) > 500);
  const [unit, scale] = isSlow ? ["ms", 1000] : ["µs", 1];
  const time = (micros?: number | null): number | undefined =>
    micros ? micros / scale : undefined;
  function cellsOf(row: Row): Cells {
    const { key, micros, peerMicros, slowdowns, failure } = row;
    return {
      Case: `\`${key}\``,
      [`Ours, ${unit}`]: time(micros),
      Peer: time(peerMicros),
      Speedup: micros && peerMicros ? formatRatio(peerMicros / micros) : undefined,
      "Peer's best": time(row.peerBestMicros),
      "With graph capture": time(row.capturedMicros),
      Copy: time(row.copyMicros),
      Floor: time(row.floorMicros),
      "Our first result, ms": row.startMillis,
      "Peer's first result": row.peerStartMillis,
      "Slowest input": slowdowns && formatRatio(Math.max(...Object.values(slowdowns))),
      Failure: failure,
    };
  }
  return markdownTable([...rows, ...otherRows].map(cellsOf));
}
