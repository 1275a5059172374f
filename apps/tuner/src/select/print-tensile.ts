import type { Priority, Standing, TensileSolution } from "@kernelpick/selector/tensile";
import { formatCount, formatShare, plural } from "../figures.js";
import { type Heading, printTable } from "../output.js";
import { printSteps } from "./print-steps.js";
import type { Answer } from "./tensile-records.js";

const standings: Readonly<Record<Standing, string>> = {
  tuned: "tuned exactly",
  near: "served from near by",
  far: "served from far away",
  predicted: "chosen by a tree",
  default: "given a default",
  none: "with no solution",
};

function numbers(solutions: readonly TensileSolution[]): string {
  return solutions.map(({ position, index }) => position ?? index).join(", ");
}

function problemText({ key, note }: Answer): string {
  return note ? `${key} (${note})` : key;
}

function tunedText({ standing, tunedFor = {}, factor }: Answer): string {
  if (standing === "tuned" || factor === undefined) return "";
  const sizes = Object.entries(tunedFor).map(([name, size]) => `${name}=${size}`);
  return `${sizes.join()} (${factor.toFixed(1)}×)`;
}

/** A column appears only if some answer has something to say in it. */
function printColumns<Row>(
  rows: readonly Row[],
  columns: readonly (readonly [Heading, (row: Row) => string])[],
): void {
  const used = columns.filter(([, cell]) => rows.some((row) => cell(row) !== ""));
  printTable(
    used.map(([heading]) => heading),
    rows.map((row) => used.map(([, cell]) => cell(row))),
  );
}

const solutionColumns: readonly (readonly [Heading, (answer: Answer) => string])[] = [
  ["tuned for", tunedText],
  [{ right: "solution" }, ({ ranking }) => numbers(ranking.slice(0, 1))],
  ["then", ({ ranking }) => numbers(ranking.slice(1))],
  ["all", ({ all = [] }) => numbers(all)],
];

export function printAnswers(answers: readonly Answer[]): void {
  printColumns(answers, [
    ["problem", problemText],
    ["via", ({ via }) => via],
    ...solutionColumns,
    ["kernel", ({ kernel }) => kernel?.name ?? "(no solution applies)"],
  ]);
}

export function printExplanations(answers: readonly Answer[]): void {
  for (const [position, answer] of answers.entries()) {
    const { kernel, via, steps = [], all } = answer;
    const outcome = kernel ? `solution ${numbers([kernel])}, via ${via}` : "no solution";
    const facts = [
      tunedText(answer) && `tuned for ${tunedText(answer)}`,
      kernel && `${kernel.name}, in ${kernel.file}`,
      all && `all that can solve it: ${numbers(all) || "none"}`,
    ].flatMap((text) => (text ? [{ depth: 0, text }] : []));
    if (position > 0) process.stdout.write("\n");
    printSteps(`${problemText(answer)} → ${outcome}`, [...steps, ...facts]);
  }
}

/** The list of what to tune, and each standing's part of the work. */
export function printPriorities(priorities: readonly (Answer & Priority)[]): void {
  printColumns<Answer & Priority>(priorities, [
    [{ right: "work" }, ({ share }) => `${(100 * share).toFixed(1)}%`],
    [{ right: "calls" }, ({ count }) => formatCount(count)],
    ["problem", problemText],
    ["standing", ({ standing }) => standing],
    ...solutionColumns,
  ]);
  const summary = Object.entries(standings).flatMap(([name, words]) => {
    const group = priorities.filter(({ standing }) => standing === name);
    const share = formatShare(group.reduce((sum, each) => sum + each.share, 0));
    return group.length > 0
      ? [`${plural(group.length, "shape")} ${words}: ${share} of the work\n`]
      : [];
  });
  process.stdout.write(`\n${summary.join("")}`);
}
