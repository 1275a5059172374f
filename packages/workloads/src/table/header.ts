import { SchemaRegistry } from "@kernelpick/problem-key";
import { limits } from "../limits.js";
import { excerpt, WorkloadError } from "../workload-error.js";

/** A space stands for any run of white space. */
const delimiters = [",", "\t", ";", "|", " "] as const;
export type Delimiter = (typeof delimiters)[number];

/** Other titles that a column goes by, in lower case and without punctuation. */
const aliases: Record<string, readonly string[]> = {
  op: [],
  problem: [],
  count: ["calls", "callcount", "numcalls", "occurrences", "frequency"],
  batch: ["batchcount"],
  type: ["dtype", "datatype", "precision"],
  typeA: ["atype"],
  typeB: ["btype"],
  typeC: ["ctype"],
  transA: ["transposea", "ta", "at"],
  transB: ["transposeb", "tb", "bt"],
};

const meanings: ReadonlyMap<string, string> = new Map(
  [...new SchemaRegistry().schemas.flatMap(({ names }) => names), ...Object.keys(aliases)].flatMap(
    (name) => [name.toLowerCase(), ...(aliases[name] ?? [])].map((title) => [title, name] as const),
  ),
);

/** One column of a table. `meaning` is `op`, `problem`, `count` or a field that every registry knows. */
export interface Column {
  readonly title: string;
  readonly meaning: string | undefined;
}

function plain(title: string): string {
  return title.toLowerCase().replace(/[\s"'`*_.-]/g, "");
}

function meaningOf(title: string): string | undefined {
  return meanings.get(plain(title));
}

/** Which of an operation's fields a column gives. */
export function fieldOf({ title, meaning }: Column, names: readonly string[]): string | undefined {
  const spelling = plain(title);
  return names.find((name) => plain(name) === spelling) ?? names.find((name) => name === meaning);
}

export function hasGemmSizes(meaningsFound: readonly (string | undefined)[]): boolean {
  return ["m", "n", "k"].every((size) => meaningsFound.includes(size));
}

export function isHeader(cells: readonly string[]): boolean {
  const found = cells.map(meaningOf);
  return (
    hasGemmSizes(found) || (found.length > 1 && (found.includes("op") || found.includes("problem")))
  );
}

/** The delimiter with which a line is a table's header, if there is one. */
export function delimiterOfHeader(line: string): Delimiter | undefined {
  return delimiters.find((delimiter) => {
    if (delimiter !== " ") return isHeader(line.split(delimiter));
    // A title such as "Sizes m n k of our model" is no header, for most of its words mean nothing.
    const words = line.trim().split(/\s+/);
    return isHeader(words) && words.filter(meaningOf).length > words.length / 2;
  });
}

export function parseHeader(cells: readonly string[]): Column[] {
  if (cells.length > limits.columns) {
    throw new WorkloadError(`a table may have ${limits.columns} columns, not ${cells.length}`);
  }
  const columns = cells.map((title) => ({ title, meaning: meaningOf(title) }));
  const titles = new Map<string, string>();
  for (const { title, meaning } of columns) {
    if (meaning === undefined) continue;
    const other = titles.get(meaning);
    if (other !== undefined) {
      throw new WorkloadError(
        `the columns ${excerpt(other)} and ${excerpt(title)} both give ${meaning}; rename or remove one`,
      );
    }
    titles.set(meaning, title);
  }
  return columns;
}
