import { formatMicros, formatSpeedup, plural } from "../figures.js";
import { printLines, printTable } from "../output.js";
import { savedBy, servedRows } from "./served-rows.js";
import type { Run } from "./user-program.js";

/** A line of the package's `report()`. */
export interface ReportLine {
  readonly operator: string;
  readonly problem: string;
  readonly served: boolean;
  readonly reason: string;
  readonly calls: number;
  /** The GPU's time for one call, where the two were raced. */
  readonly micros: number | null;
  readonly pytorch_micros: number | null;
}

/** The timed runs of both sides. */
export interface Comparison {
  readonly verdict: "no PyTorch" | "no calls" | "nothing served" | "no gain" | "faster" | "slower";
  readonly beforeSeconds: readonly number[];
  readonly afterSeconds: readonly number[];
}

/** What `--json` prints. Its own times are those of whole runs. */
export interface Results extends Comparison {
  /** The same runs, without what comes before the first call of a module. */
  readonly fromFirstCall: Comparison | null;
  readonly package: string | null;
  /** With the calls of all processes added up, and those that save the most first. */
  readonly operators: readonly Operator[];
}

type Operator = Omit<ReportLine, "pytorch_micros"> & { readonly peerMicros: number | null };

const shown = { served: 16, declined: 5 };
/** Runs this close together are not told apart, however well each side's agree. */
const leastChange = 0.01;

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const mean = (values: readonly number[]): number => sum(values) / values.length;
const spread = (values: readonly number[]): number => Math.max(...values) - Math.min(...values);
const callsOf = (lines: readonly Operator[]): number => sum(lines.map(({ calls }) => calls));
const saved = (line: Operator): number => (line.served ? savedBy(line) : 0);

export function operatorsOf(lines: readonly ReportLine[]): Operator[] {
  const totals = new Map<string, Operator>();
  for (const { pytorch_micros: peerMicros, ...line } of lines) {
    const key = JSON.stringify([line.operator, line.problem, line.served, line.reason]);
    totals.set(key, { ...line, peerMicros, calls: line.calls + (totals.get(key)?.calls ?? 0) });
  }
  return [...totals.values()].sort((a, b) => saved(b) - saved(a) || b.calls - a.calls);
}

/** A difference counts only if it is greater than that between two runs of one side. */
export function verdictOn(before: readonly number[], after: readonly number[]): Results["verdict"] {
  const change = mean(before) - mean(after);
  const noise = Math.max(spread(before), spread(after), leastChange * mean(before));
  if (Math.abs(change) <= noise) return "no gain";
  return change > 0 ? "faster" : "slower";
}

/** Null unless there are runs, and each of them has this time. */
export function compare(
  before: readonly Run<unknown>[],
  after: readonly Run<unknown>[],
  time: "seconds" | "workSeconds",
): Comparison | null {
  const timesOf = (runs: typeof before): number[] => runs.flatMap((run) => run[time] ?? []);
  const [beforeSeconds, afterSeconds] = [timesOf(before), timesOf(after)];
  const count = beforeSeconds.length + afterSeconds.length;
  if (count === 0 || count < before.length + after.length) return null;
  return { verdict: verdictOn(beforeSeconds, afterSeconds), beforeSeconds, afterSeconds };
}

function printServed(served: readonly Operator[]): void {
  const rows = servedRows(served);
  const rest = rows.length - shown.served;
  printLines(["", "Served, with the GPU's time for one call:"]);
  printTable(
    [
      ...["calls", "PyTorch µs", "ours µs", "gain"].map((right) => ({ right })),
      "operator",
      "sizes",
    ],
    rows
      .slice(0, shown.served)
      .map(({ calls, peerMicros, micros, operator, problem }) => [
        calls,
        formatMicros(peerMicros),
        formatMicros(micros),
        formatSpeedup(peerMicros, micros),
        operator,
        problem,
      ]),
  );
  if (rest > 0) printLines([`and ${plural(rest, "more line")}, which --json lists`]);
}

function printDeclined(declined: readonly Operator[]): void {
  const reasons = [...new Set(declined.map(({ reason }) => reason))]
    .map((reason) => [callsOf(declined.filter((line) => line.reason === reason)), reason] as const)
    .sort(([a], [b]) => b - a);
  printLines(["", "Left to PyTorch:"]);
  printTable([{ right: "calls" }, "reason"], reasons.slice(0, shown.declined));
}

function printTimes(served: readonly Operator[], results: Results): void {
  const [theirs = 0, ours = 0] = (["peerMicros", "micros"] as const).map((side) =>
    sum(served.map((line) => (line.calls * (line[side] ?? 0)) / 1000)),
  );
  const seconds = (runs: readonly number[]): string =>
    `${mean(runs).toFixed(2)} ± ${(spread(runs) / 2).toFixed(2)} s`;
  const operators = [
    `${plural(callsOf(served), "served call")}, on the GPU`,
    ...[theirs, ours].map((millis) => (millis ? `${millis.toFixed(1)} ms` : "-")),
    formatSpeedup(theirs, ours),
  ];
  const line = (name: string, { beforeSeconds, afterSeconds }: Comparison): string[] => [
    name,
    ...[beforeSeconds, afterSeconds].map(seconds),
    formatSpeedup(mean(beforeSeconds), mean(afterSeconds)),
  ];
  printLines([""]);
  printTable(
    ["", { right: "before" }, { right: "after" }, { right: "gain" }],
    [
      ...(served.length > 0 ? [operators] : []),
      ...(results.fromFirstCall
        ? [line("from the model's first call", results.fromFirstCall)]
        : []),
      line("the whole run", results),
    ],
  );
}

const conclusions: Readonly<Record<Results["verdict"], string>> = {
  "no PyTorch":
    "No calls were seen, since no process imported PyTorch. One is out of sight if it ignores PYTHONPATH, as python -I and containers do.",
  "no calls":
    "No calls were seen. The program imported PyTorch, but ran none of the operators that kernelpick serves on a CUDA device.",
  "nothing served": "There is no gain: every call was left to PyTorch.",
  "no gain": "There is no gain in the whole run that stands out from its noise.",
  slower: "There is no gain: the whole run is slower with the tuned kernels.",
  faster: "The whole run is faster.",
};

export function printResults(results: Results): void {
  const served = results.operators.filter((line) => line.served);
  const declined = results.operators.filter((line) => !line.served);
  if (served.length > 0) printServed(served);
  if (declined.length > 0) printDeclined(declined);
  if (results.afterSeconds.length > 0) printTimes(served, results);
  printLines(["", conclusions[results.verdict]]);
  if (results.verdict !== "faster" && results.fromFirstCall?.verdict === "faster") {
    printLines(["It is faster from the model's first call on, so a longer run would gain."]);
  }
}
