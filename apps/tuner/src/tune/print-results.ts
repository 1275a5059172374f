import type { ProblemResult, Qualifiers, Results, Totals } from "@kernelpick/report";
import { formatCount, formatMicros, formatShare, formatSpeedup, plural } from "../figures.js";
import { type Heading, printLines, printTable } from "../output.js";

/** Past this, the table keeps the problems that take most time, and the report has the rest. */
const mostRows = 100;

/** The closing table, and what it adds up to. */
export function printResults(
  results: Results,
  qualifiers: Qualifiers,
  labelOf: (kernel: string) => string,
): void {
  const hasPeer = results.problems.some(({ peerMicros }) => peerMicros !== null);
  const peerHeadings = hasPeer ? [{ right: "vendor µs" }, { right: "vs vendor" }] : [];
  const headings: Heading[] = [
    "problem",
    ...["calls", "untuned µs", "tuned µs", "gain", "of floor"].map((right) => ({ right })),
    ...peerHeadings,
    "kernel",
  ];
  const shown = weightiest(results.problems);
  printTable(
    headings,
    shown.map(({ key, count, status, kernel, micros, defaultMicros, peerMicros, floorMicros }) => [
      key,
      formatCount(count),
      formatMicros(defaultMicros),
      formatMicros(micros),
      formatSpeedup(defaultMicros, micros),
      formatShare(floorMicros, micros),
      ...(hasPeer ? [formatMicros(peerMicros), formatSpeedup(peerMicros, micros)] : []),
      [kernel && labelOf(kernel), status !== "tuned" && `(${status})`].filter(Boolean).join(" "),
    ]),
  );
  const hidden = results.problems.length - shown.length;
  const lines = [
    hidden > 0 && `… and ${hidden} more in the report`,
    "",
    ...summaryOf(results, qualifiers),
  ];
  printLines(lines.filter((line) => line !== false));
}

function weightiest(problems: readonly ProblemResult[]): readonly ProblemResult[] {
  if (problems.length <= mostRows) return problems;
  const time = ({ count, micros }: ProblemResult): number => count * (micros ?? 0);
  return problems.toSorted((first, second) => time(second) - time(first)).slice(0, mostRows);
}

function summaryOf(
  results: Results,
  { coverage, method, race, caveats }: Qualifiers,
): (string | false)[] {
  const { problems, totals, cases, trials, heldOutEfficiency } = results;
  const predicted = problems.filter(({ status }) => status === "predicted").length;
  return [
    totals.measured > 0 && `Workload, weighted by calls: ${describeTotals(totals)}, ${coverage}`,
    ...(cases.length > 1 ? cases.map((of) => `  ${of.name}: ${describeTotals(of)}`) : []),
    heldOutEfficiency !== null &&
      `Selector: ${(100 * heldOutEfficiency).toFixed(1)}% of the best kernel's speed on shapes it never saw (${method})`,
    race ?? false,
    `Trials: ${trials.measured} measured, ${trials.reused} reused, ${trials.failed} failed`,
    predicted > 0 &&
      `${plural(predicted, "problem")} predicted and not measured, for want of time.`,
    ...caveats,
  ];
}

function describeTotals({ measured, defaultMicros, micros, gain, peerGain }: Totals): string {
  if (measured === 0) return "not measured";
  const times = `${formatMicros(defaultMicros)} µs untuned, ${formatMicros(micros)} µs tuned`;
  const peer =
    peerGain === null ? "" : `, ${formatSpeedup(peerGain, 1)} the vendor library's speed`;
  return `${times}, a gain of ${formatSpeedup(gain, 1)}${peer}`;
}
