import type { Configuration } from "../../kernel.js";
import { times } from "../../source-text.js";
import { chirp, chirpFilter, roots, setRoot } from "./float64.js";
import type { Precision } from "./parameters.js";

/** Rows of twiddles: for each stored power p, e^(−2πi · k · p / period) for k below `count`. */
export interface TwiddleBlock {
  readonly period: number;
  readonly count: number;
  readonly radix: number;
}

/** A table that a kernel reads, described by what it is made from. */
export type Table =
  | { readonly table: "roots"; readonly period: number; readonly count: number }
  | { readonly table: "chirp"; readonly length: number }
  | { readonly table: "filter"; readonly length: number; readonly padded: number }
  | { readonly table: "twiddles"; readonly blocks: string }
  | { readonly table: "rowOrder"; readonly radices: string; readonly rowBytes: number }
  | ({ readonly table: "blockTwiddles" } & BlockPass);

/** A pass over `rows` rows of `width` points, which are held in blocks of `lanes`. */
export interface BlockPass {
  readonly width: number;
  readonly rows: number;
  readonly radix: number;
  readonly lanes: number;
}

/**
 * The powers of a butterfly's twiddle that a GPU loads. Each of the others is the product of two
 * of these, which is cheaper than a load and adds only one rounding.
 */
export function storedPowers(radix: number): number[] {
  return times(radix - 1, (index) => index + 1).filter((power) => power < 4 || power % 4 === 0);
}

/** The table that holds these blocks one after another. */
export function twiddleTable(blocks: readonly TwiddleBlock[]): Table {
  const words = blocks.map(({ period, count, radix }) => `${period}/${count}/${radix}`);
  return { table: "twiddles", blocks: words.join(" ") };
}

function twiddles(words: string): Float64Array {
  const rows = words.split(" ").flatMap((word) => {
    const [period = 1, count = 0, radix = 1] = word.split("/").map(Number);
    return storedPowers(radix).map((power) => ({ period, count, power }));
  });
  const points = new Float64Array(2 * rows.reduce((total, { count }) => total + count, 0));
  let index = 0;
  for (const { period, count, power } of rows) {
    for (let k = 0; k < count; k++) setRoot(points, index++, (k * power) / period);
  }
  return points;
}

/** Where in a row of `width` points each block starts. The last may overlap the one before. */
export function blockStarts(width: number, lanes: number): number[] {
  return times(Math.ceil(width / lanes), (block) => Math.min(block * lanes, width - lanes));
}

/** For each block, each power's real parts and then its imaginary parts. */
function blockTwiddles({ width, rows, radix, lanes }: BlockPass): Float64Array {
  const starts = blockStarts(width, lanes);
  const values = new Float64Array(rows * starts.length * (radix - 1) * 2 * lanes);
  const root = new Float64Array(2);
  let at = 0;
  for (let row = 0; row < rows; row++) {
    for (const start of starts) {
      for (let power = 1; power < radix; power++, at += lanes) {
        for (let lane = 0; lane < lanes; lane++, at++) {
          setRoot(root, 0, ((row * width + start + lane) * power) / (rows * width * radix));
          values[at] = root[0] as number;
          values[at + lanes] = root[1] as number;
        }
      }
    }
  }
  return values;
}

/** The offset of each row: its number with the digits reversed. */
function rowOrder(radices: string, rowBytes: number): Uint32Array {
  let offsets = Uint32Array.of(0);
  for (const radix of radices.split("x").map(Number)) {
    const inner = offsets;
    offsets = new Uint32Array(inner.length * radix).map(
      (_, row) =>
        (inner[Math.floor(row / radix)] as number) + (row % radix) * inner.length * rowBytes,
    );
  }
  return offsets;
}

function compute(recipe: Table): Float64Array | Uint32Array {
  switch (recipe.table) {
    case "roots":
      return roots(recipe.period, recipe.count);
    case "chirp":
      return chirp(recipe.length);
    case "filter":
      return chirpFilter(recipe.length, recipe.padded);
    case "twiddles":
      return twiddles(recipe.blocks);
    case "blockTwiddles":
      return blockTwiddles(recipe);
    case "rowOrder":
      return rowOrder(recipe.radices, recipe.rowBytes);
  }
}

/** Computes a table in float64, and rounds it once. */
export function fftConstant(recipe: Configuration): ArrayBufferView {
  const table = recipe as Table & { readonly type: Precision };
  const values = compute(table);
  return table.type === "f32" && values instanceof Float64Array ? new Float32Array(values) : values;
}
