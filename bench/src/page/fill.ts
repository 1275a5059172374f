/**
 * Writes the stored results into Markdown. A page asks for a table with a comment, and what stands
 * between that and the next `<!-- end -->` is replaced:
 *
 *     <!-- KIND ARGUMENT
 *     name = text
 *     -->
 */
import { suiteNamed } from "../suites/index.js";
import { casesTable, conditionsOf, speedupsOf } from "./comparisons.js";
import { type Cells, markdownTable } from "./markdown.js";
import { hardwareOf, type Result, type Results } from "./results.js";

interface Request {
  readonly argument: string;
  readonly lines: readonly (readonly [name: string, text: string])[];
  readonly results: Results;
  /** The suites that the page has shown so far. */
  readonly shown: Set<string>;
}

/** A longer list of cases is left to the result's own file. */
const mostCases = 24;

const linkTo = (suite: string): string => `[\`${suite}\`](../bench/results/${suite}.json)`;

/** A suite that has not been measured has no result. One that does not exist is a mistake. */
function resultOf(suite: string, { results, shown }: Request): Result | undefined {
  shown.add(suite);
  return results.get(suiteNamed(suite).name);
}

/** Each line is `SUITE = label`, or `SUITE: FIGURE = label` for a part of it. */
function headlines(request: Request): string {
  const rows = request.lines.flatMap(([name, label]): Cells[] => {
    const [suite = "", figure = "geometric mean"] = name.split(": ");
    const result = resultOf(suite, request);
    const found = result && speedupsOf(suite, result).find((of) => of.name === figure);
    return found ? [{ [request.argument]: label, ...conditionsOf(result), ...found.cells }] : [];
  });
  return markdownTable(rows);
}

/** Each line is `SUITE = what its cases are`. The suites' cases follow, folded. */
function comparisons(request: Request): string {
  const measured = request.lines.flatMap(([suite, about]) => {
    const result = resultOf(suite, request);
    return result ? { suite, about, result } : [];
  });
  const rows = measured.flatMap(({ suite, about, result }): Cells[] => {
    const [whole, ...parts] = speedupsOf(suite, result);
    const Suite = [linkTo(suite), about].filter(Boolean).join(": ");
    return [
      { Suite, Peer: result.peer, ...conditionsOf(result), ...whole?.cells },
      ...parts.map(({ name, cells }) => ({ Suite: `↳ ${name}`, ...cells })),
    ];
  });
  const cases = measured
    .filter(({ result: { rows = [] } }) => rows[0]?.key && rows.length <= mostCases)
    .map(({ suite, result }) => {
      const summary = `<summary>Each case of ${suite}</summary>`;
      return `<details>${summary}\n\n${casesTable(result)}\n\n</details>`;
    });
  const absent = request.lines.flatMap(([suite]) => (request.results.has(suite) ? [] : suite));
  const note = `No result is stored for ${absent.map((suite) => `\`${suite}\``).join(", ")}.`;
  return [rows.length > 0 && markdownTable(rows), ...cases, absent.length > 0 && note]
    .filter(Boolean)
    .join("\n\n");
}

/** The results that the page has not asked for, so that a new suite shows by itself. */
function others(request: Request): string {
  const left = [...request.results.keys()].filter((suite) => !request.shown.has(suite));
  if (left.length === 0) return "";
  const lines = left.map((suite) => [suite, ""] as const);
  return `## Other suites\n\n${comparisons({ ...request, lines })}`;
}

function valueAt(value: unknown, path: string): unknown {
  const steps = path.split(".").filter(Boolean);
  return steps.reduce((at, step) => (at as Record<string, unknown> | undefined)?.[step], value);
}

/**
 * Any other table. The argument is `SUITE.PATH`, for one row, or `SUITE.PATH.*`, for a row of each
 * member there. Each line is `heading = PATH` or `heading = PATH / divisor`; `*` is the member's name.
 */
function table(request: Request): string {
  const [, suite = "", path = "", each] = /^([^.]+)(.*?)(\.\*)?$/.exec(request.argument) ?? [];
  const result = resultOf(suite, request);
  if (!result) return `No result is stored for \`${suite}\`.`;
  const found = valueAt(result, path) as object;
  const rows = (each ? Object.entries(found) : [["", found]]).map(([name, member]) => {
    const cells = request.lines.map(([heading, text]) => {
      const [field = "", divisor = 1] = text.split(" / ");
      const value = field === "*" ? name : valueAt(member, field);
      return [heading, typeof value === "number" ? value / Number(divisor) : String(value ?? "")];
    });
    return Object.fromEntries(cells) as Cells;
  });
  const blank = request.lines.find(([heading]) => rows.every((row) => row[heading] === ""));
  if (blank) throw new Error(`${request.argument} has no ${blank[1]}`);
  return `${markdownTable(rows)}\n\nFrom ${linkTo(suite)}, on ${hardwareOf(result)}.`;
}

const kinds = { headlines, comparisons, others, table };
const block = /^<!-- (headlines|comparisons|others|table) ?([^\n]*)\n(.*?)-->\n.*?^<!-- end -->/gms;

export function fill(markdown: string, results: Results): string {
  const shown = new Set<string>();
  return markdown.replace(block, (whole, kind: keyof typeof kinds, argument, list: string) => {
    const lines = [...list.matchAll(/^(.+?) = (.*)$/gm)].map(
      ([, name = "", text = ""]) => [name, text] as const,
    );
    const request = whole.slice(0, whole.indexOf("-->\n"));
    return `${request}-->\n\n${kinds[kind]({ argument, lines, results, shown })}\n\n<!-- end -->`;
  });
}
