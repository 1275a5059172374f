import { SchemaRegistry } from "@kernelpick/problem-key";
import type { Delimiter } from "@kernelpick/tables";
import { limits } from "../limits.js";
import { excerpt, WorkloadError } from "../workload-error.js";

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

/** `hipblaslt-bench` puts a solution's number in front of its header, as in `[0]:transA`. */
export function plainTitle(title: string): string {
  return title.toLowerCase().replace(/^\[\d+\]:|[\s"'`*_.-]/g, "");
}

function meaningOf(title: string): string | undefined {
  return meanings.get(plainTitle(title));
}

/** Columns that are plainly for people, and deserve no warning. */
export function isLabel(title: string): boolean {
  return /^(|#|id|name|label|layer|notes?|comments?)$/i.test(title);
}

/** Under any other title, a `#` before the first cell puts its row in a comment. */
export function isFreeText(title: string): boolean {
  return meaningOf(title) === undefined;
}

/** Which of an operation's fields a column gives. */
export function fieldOf({ title, meaning }: Column, names: readonly string[]): string | undefined {
  const spelling = plainTitle(title);
  return (
    names.find((name) => plainTitle(name) === spelling) ?? names.find((name) => name === meaning)
  );
}

export function hasGemmSizes(meaningsFound: readonly (string | undefined)[]): boolean {
  return ["m", "n", "k"].every((size) => meaningsFound.includes(size));
}

export function isHeader(cells: readonly string[], delimiter: Delimiter): boolean {
  const found = cells.map(meaningOf);
  // A title such as "Sizes m n k of our model" is no header, for most of its words mean nothing.
  if (delimiter === " " && found.filter(Boolean).length <= found.length / 2) return false;
  return (
    hasGemmSizes(found) || (found.length > 1 && (found.includes("op") || found.includes("problem")))
  );
}

export function parseHeader(cells: readonly string[]): Column[] {
  if (cells.length > limits.columns) {
    throw new WorkloadError(`a table may have ${limits.columns} columns, not ${cells.length}`);
  }
  // Beside `c_type`, AMD's `d_type` is no `dtype`, but the type of the result.
  const isAmd = cells.includes("c_type") && cells.includes("d_type");
  const columns = cells.map((title): Column => {
    if (isAmd && title === "d_type") return { title, meaning: "typeC" };
    return { title, meaning: isAmd && title === "c_type" ? undefined : meaningOf(title) };
  });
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
