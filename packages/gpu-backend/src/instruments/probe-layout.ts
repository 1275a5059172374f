/**
 * What a GPU probe's kernels take, alike in every language. A kernel sees a window of the buffer,
 * `length` elements from `first`, since a binding may be too small for all of it. Each group of
 * `compare` and `checksum` leaves one record.
 */
import { axesOf, type Pattern, type StorageType } from "./pattern.js";
import { emptyTally, type Rule, type Tally } from "./probe.js";

export const groupThreads = 128;

/** A type's number in the kernels is its position here. They stand in order of width. */
export const typeCodes: readonly StorageType[] = [
  "u8",
  "i8",
  "f8",
  "f16",
  "bf16",
  "f32",
  "i32",
  "u32",
  "f64",
];

/** A rule's number in the kernels is its position here. */
export const ruleCodes: readonly Rule["kind"][] = ["whole", "sample", "written"];

/** The names of a layout's first words. All but `origin` are places in the layout. */
const headerWords = ["origin", "axesEnd", "raggedAxis", "raggedBy", "lengths"];
/** The names of each axis's words. The last two are places in the layout, or 0. */
const axisWords = ["extent", "stride", "step", "offsets", "positions"];

/** The constants that a probe's source needs, by their names there. */
export function probeConstants(): [name: string, value: number][] {
  const numbered = [
    typeCodes,
    ruleCodes,
    [...headerWords, "firstAxis"],
    [...axisWords, "axisWords"],
  ];
  return numbered.flatMap((names) =>
    names.map((name, value): [string, number] => [
      name.replace(/[A-Z]/g, "_$&").toUpperCase(),
      value,
    ]),
  );
}

/** A pattern's axes as words: a header, the axes, and then their lists. */
export function encodeLayout(pattern: Pattern): Uint32Array {
  const axes = axesOf(pattern);
  const placeOfAxis = (index: number): number => headerWords.length + axisWords.length * index;
  const lists = new Map<number, Uint32Array>();
  let end = placeOfAxis(axes.length);
  const placeOf = (list: Uint32Array | undefined): number => {
    if (!list?.length) return 0;
    lists.set(end, list);
    end += list.length;
    return end - list.length;
  };
  const { axis = 0, by = 0, lengths } = pattern.ragged ?? {};
  const fields = [
    [pattern.offset ?? 0, ...[axes.length, axis, by].map(placeOfAxis), placeOf(lengths)],
    ...axes.map(({ extent, stride, offsets, positions }) => [
      extent,
      stride,
      ...(typeof offsets === "number" ? [offsets, 0] : [0, placeOf(offsets)]),
      placeOf(positions),
    ]),
  ];
  const words = new Uint32Array(end);
  words.set(fields.flat());
  for (const [place, list] of lists) words.set(list, place);
  return words;
}

/** The words of a record. */
const record = {
  sum: 0,
  visited: 1,
  elementLow: 2,
  elementHigh: 3,
  actual: 4,
  expected: 5,
  squaredError: 6,
  squaredExpected: 7,
};
const recordWords = Object.keys(record).length;
export const recordBytes: number = 4 * recordWords;

/** Adds records up. A checksum wraps, as it does within a group. */
export function totalOf(records: readonly Uint32Array[]): Tally {
  const total = emptyTally();
  for (const words of records) {
    const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
    for (let start = 0; start < words.length; start += recordWords) {
      const word = (field: number): number => words[start + field] as number;
      const float = (field: number): number => floats[start + field] as number;
      total.sum = (total.sum + word(record.sum)) >>> 0;
      total.visited += word(record.visited);
      total.squaredError += float(record.squaredError);
      total.squaredExpected += float(record.squaredExpected);
      if (total.example || word(record.sum) === 0) continue;
      const element = word(record.elementLow) + 2 ** 32 * word(record.elementHigh);
      total.example = { element, actual: float(record.actual), expected: float(record.expected) };
    }
  }
  return total;
}
