import { always } from "@kernelpick/predicates";
import { openSchema } from "@kernelpick/problem-key";
import { type Column, SelectorError, type SelectorKernel } from "../selector.js";
import { isNumber, numberIn, problemIn, type Records, tidy } from "./records.js";
import { hasRole, type TimingRow, type TimingTable } from "./timing-table.js";

/** A timing matrix, divided by its `split` column. Without one, every row is for training. */
export interface TimingMatrix {
  /** The rows marked `train`. */
  readonly train: TimingTable;
  /** All other rows. */
  readonly test: TimingTable;
}

const limits = { features: 256, kernels: 4096, sizes: 5 };

/** Names that an expression would not read as a field. */
const reserved = /^(op|device|and|or|not|in|if|else|for|true|false)$/i;

const isTime = (heading: string): boolean => /^t:/i.test(heading);
function fieldFor(name: string, taken: Set<string>): string {
  const plain = name.replace(/\W+/g, "_");
  let field = /^[a-z]/i.test(plain) && !reserved.test(plain) ? plain : `column_${plain}`;
  while (taken.has(field)) field += "_";
  taken.add(field);
  return field;
}

function timeIn(cell: string, place: string): number | undefined {
  if (/^(|nan|na|n\/a)$/i.test(cell)) return undefined;
  if (/^inf(inity)?$/i.test(cell)) return Infinity;
  if (isNumber(cell) && Number(cell) > 0) return Number(cell);
  throw new SelectorError(
    `${place} must be a time above 0, inf or blank, not ${JSON.stringify(cell)}`,
  );
}

/** A misspelt mark would otherwise drop its row from training in silence. */
function isForTraining(mark: string, place: string): boolean {
  if (/^(train|test|val|valid|validation)$/i.test(mark)) return mark.toLowerCase() === "train";
  throw new SelectorError(
    `${place}: split must be train, test or validation, not ${JSON.stringify(mark)}`,
  );
}

/** A name such as `m64_n128_s3` or `BLOCK_M=64,warps=4` also gives the kernel's parameters. */
function kernelNamed(name: string): SelectorKernel {
  const parameters = [...name.slice(0, 400).matchAll(/([a-z][a-z_]*?)[=_]?(\d{1,9})/gi)].map(
    ([, key, value]) => [key, Number(value)],
  );
  return {
    name,
    ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
    predicate: always,
  };
}

/** Sizes are the columns of positive numbers that range widely, but for strides and copies. */
function sizesAmong(columns: readonly Column[], rows: readonly TimingRow[]): string[] {
  const schema = openSchema("matrix", [], rows[0]?.problem);
  const seen = new Set<string>();
  const sizes = columns.filter(({ field, type }) => {
    if (type !== "number" || hasRole(schema, field, "stride")) return false;
    const values = rows.map(({ problem }) => problem[field] as number);
    const distinct = Float64Array.from(new Set(values)).sort();
    const [least = 0, most = 0] = [distinct[0], distinct.at(-1)];
    const isCopy = seen.has(values.join());
    seen.add(values.join());
    return !isCopy && least > 0 && distinct.length > 2 && most >= 8 * least;
  });
  return sizes.slice(0, limits.sizes).map(({ field }) => field);
}

/**
 * Reads a matrix that has a row for each problem. A column headed `t:NAME` holds that kernel's
 * times, `split` marks the `train` rows, `count` weighs a row, and the others describe the problem.
 *
 * @param records - The cells of each line, with the header first.
 * @throws {@link SelectorError} naming the row and column at fault.
 * @example
 * ```js
 * import { readTimingMatrix } from "@kernelpick/selector";
 *
 * const { train, test } = readTimingMatrix([
 *   ["split", "n", "t:thin", "t:wide"],
 *   ["train", "1", "2.5", "9"],
 *   ["test", "512", "80", "12"],
 * ]);
 * console.log(train.rows.length, test.rows.length); // → 1 1
 * ```
 */
export function readTimingMatrix(records: Records): TimingMatrix {
  const { headings, rows: lines } = tidy(records, isTime);
  const [split, count] = ["split", "count"].map((name) =>
    headings.findIndex((heading) => heading.toLowerCase() === name),
  ) as [number, number];
  const timed = [...headings.entries()].filter(([, heading]) => isTime(heading));
  const described = [...headings.entries()].filter(
    ([at, heading]) => heading !== "" && !isTime(heading) && at !== split && at !== count,
  );
  if (timed.length === 0)
    throw new SelectorError("no column holds times; head each kernel's column t:NAME");
  if (timed.length > limits.kernels || described.length > limits.features) {
    throw new SelectorError(
      `a matrix may have at most ${limits.kernels} kernels and ${limits.features} other columns`,
    );
  }
  const taken = new Set<string>();
  const columns = described.map(([at, name]) => {
    // A stray word among numbers is a slip to report, not a reason to read them all as words.
    const numbers = lines.filter(({ cells }) => numberIn(cells[at] ?? "") !== undefined).length;
    const type =
      numbers > 0.9 * lines.length - 1 && numbers > lines.length / 2 ? "number" : "string";
    return { name, field: fieldFor(name, taken), type, at } as const;
  });
  const kernels = timed.map(([, heading]) => kernelNamed(heading.slice(2).trim()));
  const rows = lines.map(({ cells, place }) => {
    const weight = numberIn(cells[count] || "1") ?? -1;
    if (weight < 0)
      throw new SelectorError(
        `${place}: count must be a number of at least 0, not ${JSON.stringify(cells[count])}`,
      );
    const micros = timed.flatMap(([at, heading], kernel) => {
      const time = cells[at] ? timeIn(cells[at], `${place}: ${heading}`) : undefined;
      return time === undefined ? [] : [[kernels[kernel]?.name, time]];
    });
    const row: TimingRow = {
      problem: problemIn(cells, columns, place),
      weight,
      micros: Object.fromEntries(micros),
    };
    return { row, isTrain: split < 0 || isForTraining(cells[split] ?? "", place) };
  });
  const train = rows.filter(({ isTrain }) => isTrain).map(({ row }) => row);
  if (
    !train.some(({ micros, weight }) => weight > 0 && Object.values(micros).some(Number.isFinite))
  ) {
    throw new SelectorError(`no row ${split < 0 ? "" : "marked train "}has a time to learn from`);
  }
  const table = {
    device: { name: "" },
    op: "matrix",
    sizes: sizesAmong(columns, train),
    kernels,
    lastResorts: [],
    columns: columns.map(({ name, field, type }) => ({ name, field, type })),
  };
  const test = rows.filter(({ isTrain }) => !isTrain).map(({ row }) => row);
  return { train: { ...table, rows: train }, test: { ...table, rows: test } };
}
