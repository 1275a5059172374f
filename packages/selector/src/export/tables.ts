import type { FieldValue } from "@kernelpick/problem-key";
import type { MatcherName, TableLibrary, TableRow } from "../library.js";
import { SelectorError } from "../selector.js";
import type { Lines, ValueType } from "./dialect.js";
import { atom, type Code, isWhole, typeOf } from "./printer.js";
import type { SectionWriter, WriteLibrary } from "./section-writer.js";

/** A table's rows, fastest first, each with a number from which `answer` makes a call. */
interface Entries {
  readonly rows: readonly { readonly key: readonly FieldValue[]; readonly number: number }[];
  answer(number: string): string;
}

function entriesOf(
  given: readonly TableRow[],
  writer: SectionWriter,
  writeLibrary: WriteLibrary,
): Entries {
  const sorted = given.toSorted((a, b) => (b.speed ?? 0) - (a.speed ?? 0));
  const singles = sorted.flatMap(({ key, library }) =>
    library.kind === "single" ? [{ key, number: library.kernel }] : [],
  );
  if (singles.length === sorted.length)
    return { rows: singles, answer: (kernel) => writer.offer(kernel) };
  const { dialect } = writer;
  const cases = sorted.map(({ library }, at) => ({
    values: [at],
    body: dialect.give(writeLibrary(library, writer)),
  }));
  const words = writer.define(
    "entry",
    [...dialect.choose("entry", cases), ...dialect.give(dialect.none)],
    { parameter: "entry" },
  );
  return {
    rows: sorted.map(({ key }, number) => ({ key, number })),
    answer: (entry) => dialect.call(words, entry),
  };
}

function columnType(values: readonly FieldValue[]): ValueType {
  const types = new Set(
    values.map((value) => (typeof value === "number" ? "real" : typeOf(value))),
  );
  const [type = "real", ...others] = types;
  if (others.length > 0)
    throw new SelectorError("a table whose column mixes types cannot be exported");
  return type;
}

/** Primes, so that sizes that are powers of two still spread over the buckets. */
const multipliers = [1, 131, 8191];

function primeFrom(least: number): number {
  for (let candidate = Math.max(3, least | 1); ; candidate += 2) {
    let divisor = 3;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor += 2;
    if (divisor * divisor > candidate) return candidate;
  }
}

/** Columns that vary go in a hash table, and the others are checked once a row has matched. */
function writeExact(key: readonly Code[], { rows, answer }: Entries, writer: SectionWriter): Lines {
  const { dialect, printer } = writer;
  const columns = key.map((code, at) => ({
    code,
    at,
    values: rows.map((row) => row.key[at] as FieldValue),
  }));
  const varying = columns.filter(({ values }) => new Set(values).size > 1);
  const hashed = varying
    .filter(
      ({ code, values }) =>
        /integer|real/.test(code.type) &&
        values.every((value) => Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 36),
    )
    .slice(0, multipliers.length);
  const bucketCount = hashed.length > 0 ? primeFrom(2 * rows.length) : 1;
  const groups = Array.from({ length: bucketCount }, (): FieldValue[][] => []);
  for (const row of rows) {
    const hash = hashed.reduce(
      (sum, { at }, place) => sum + Math.abs(Number(row.key[at])) * (multipliers[place] as number),
      0,
    );
    groups[(hash >>> 0) % bucketCount]?.push([
      ...varying.map(({ at }) => row.key[at] as FieldValue),
      row.number,
    ]);
  }
  const table = writer.table("entries", {
    columns: [...varying.map(({ values }) => columnType(values)), "integer"],
    groups,
  });
  const terms = hashed.map(({ code }, place) => ({
    ...(isWhole(code) ? code : printer.builtin("abs", code)),
    multiplier: multipliers[place] as number,
  }));
  const bucket = terms.length > 0 ? dialect.bucket(terms, bucketCount) : "0";
  const matches = printer.logical("and", [
    ...varying.map(({ code }, place) =>
      printer.compare(
        code,
        "==",
        atom(dialect.cell(table, place), table.columns[place] as ValueType),
      ),
    ),
    ...columns.flatMap((column) =>
      varying.includes(column)
        ? []
        : printer.compare(column.code, "==", printer.constant(column.values[0] as FieldValue)),
    ),
  ]);
  if (matches.value === false)
    throw new SelectorError("a table whose keys can never match cannot be exported");
  const body = writer.guarded(matches, () =>
    writer.attempt(answer(dialect.cell(table, varying.length))),
  );
  return writer.attempts([
    ...dialect.declare("bucket", "integer", bucket),
    ...dialect.eachRow(table, "bucket", body),
  ]);
}

function writeNearest(
  key: readonly Code[],
  match: Exclude<MatcherName, "exact">,
  { rows, answer }: Entries,
  writer: SectionWriter,
): Lines {
  const { dialect, printer } = writer;
  const table = writer.table("entries", {
    columns: [...key.map((): ValueType => "real"), "integer"],
    groups: [rows.map((row) => [...row.key, row.number])],
  });
  const terms = key.map((p, at) => {
    const q = atom(dialect.cell(table, at), "real");
    if (match === "ratio") return printer.builtin("logRatio", p, q);
    const difference = printer.arithmetic(p, "-", q);
    return match === "manhattan"
      ? printer.builtin("abs", difference)
      : printer.arithmetic(difference, "*", difference);
  });
  const distance = [...(match === "ratio" ? [printer.constant(1)] : []), ...terms].reduce(
    (sum, term) => printer.arithmetic(sum, "+", term),
  );
  const { operators, none } = dialect;
  return writer.attempts(
    [
      ...dialect.declare("least", "real", "0", true),
      ...dialect.eachRow(table, "0", [
        ...dialect.declare("distance", "real", distance.text),
        ...dialect.when(`found ${operators["=="]} ${none} ${operators.or} distance < least`, [
          ...dialect.declare("nearer", "integer", answer(dialect.cell(table, key.length))),
          ...dialect.when(`nearer ${operators["!="]} ${none}`, [
            ...dialect.assign("found", "nearer"),
            ...dialect.assign("least", "distance"),
          ]),
        ]),
      ]),
    ],
    "found",
  );
}

export function writeTable(
  { features, match, rows }: TableLibrary,
  writer: SectionWriter,
  writeLibrary: WriteLibrary,
): string {
  if (typeof match !== "string")
    throw new SelectorError(`the matcher ${match.name} cannot be exported`);
  if (rows.length === 0) return writer.dialect.none;
  const key = features.map((feature) => writer.feature(feature));
  const entries = entriesOf(rows, writer, writeLibrary);
  const body =
    match === "exact"
      ? writeExact(key, entries, writer)
      : writeNearest(key, match, entries, writer);
  return writer.dialect.call(writer.define(match === "exact" ? "exact" : "nearest", body));
}
