/**
 * Reading and writing lines. A value becomes a 32-bit key that is greater the better it is, and
 * an entry is a key with the value's index, so no two entries of a line tie. Key 0 means "nothing".
 * A tile is the entries that a team of threads holds in registers, `ITEMS` each.
 */
import { code } from "../../../source-text.js";
import { valuesPerVector } from "../operands.js";
import type { Layout } from "./dialect.js";

/** How many neighbouring values a thread reads at once. */
export function widthOf({ type, vectors }: Layout): number {
  return vectors ? valuesPerVector(type) : 1;
}

/** Where lines lie, and how a result is written. */
export function lineAccess({ vectors }: Layout): string {
  const stride = !vectors && " * sizes.inner";
  return code`
    fn startOf(line: u32, length: u32) -> Offset {
      return ${vectors ? "Offset(line) * length" : "Offset(line / sizes.inner) * length * sizes.inner + line % sizes.inner"};
    }

    fn offsetOf(start: Offset, index: u32) -> Offset {
      return start + Offset(index)${stride};
    }

    // The direction is 1 for the largest values and -1 for the smallest.
    fn keyOf(bits: u32) -> u32 {
      let word = canonical(bits);
      return sizes.direction * (word ^ (bitcast<u32>(bitcast<i32>(word) >> 31) | 0x80000000));
    }

    // A key has lost a zero's sign and a NaN's payload, so the value comes from the input.
    fn writeResult(line: u32, rank: u32, tag: u32) {
      let at = offsetOf(startOf(line, sizes.k), rank);
      indices[at] = ~tag;
      writeValue(at, readValue(offsetOf(startOf(line, sizes.n), ~tag)));
    }`;
}

/** The bits of each value in a `chunk`, which is what one load brings. */
function valuesOfChunk({ type, vectors }: Layout): string[] {
  if (!vectors) return ["chunk"];
  const words = [..."xyzw"].map((component) => `chunk.${component}`);
  return type === "f32" ? words : words.flatMap((word) => [`${word} & 0xffff`, `${word} >> 16`]);
}

/** Fetching is apart from unpacking, so that the next tile can be on its way during this one. */
export function inputTiles(layout: Layout, items: number, team: string): string {
  const entries = valuesOfChunk(layout).map((bits, part) => {
    const [slot, index] = part === 0 ? ["", "index"] : [` + ${part}`, `(index + ${part})`];
    return `tile[load * WIDTH${slot}] = Entry(select(0u, keyOf(${bits}), index < end), ~${index});`;
  });
  return code`
    const ITEMS = ${items}u;
    const WIDTH = ${widthOf(layout)}u;
    const LOADS = ITEMS / WIDTH;
    const STEP = ${team} * WIDTH;
    alias Chunks = array<${layout.vectors ? "vec4u" : "u32"}, LOADS>;
    alias Tile = array<Entry, ITEMS>;

    fn ownIndex(first: u32) -> u32 {
      return first + (thread % ${team}) * WIDTH;
    }

    fn fetch(start: Offset, first: u32, end: u32) -> Chunks {
      let own = offsetOf(start, ownIndex(first));
      var chunks: Chunks;
      for (var load = 0u; load < LOADS; load++) {
        if (ownIndex(first) + load * STEP < end) {
          chunks[load] = ${layout.vectors ? "readVector" : "readValue"}(offsetOf(own, load * STEP));
        }
      }
      return chunks;
    }

    fn unpack(chunks: Chunks, first: u32, end: u32) -> Tile {
      var tile: Tile;
      for (var load = 0u; load < LOADS; load++) {
        let index = ownIndex(first) + load * STEP;
        let chunk = chunks[load];
        ${entries}
      }
      return tile;
    }`;
}

/** Registers cannot be indexed, so `field` of the tile's entry number `item` is found by halving. */
export function pick(field: "key" | "tag", count: number, first = 0): string {
  if (count === 1) return `tile[${first}].${field}`;
  const half = count / 2;
  const [lower, upper] = [pick(field, half, first), pick(field, half, first + half)];
  if (count === 2) return `select(${lower}, ${upper}, (item & 1) != 0)`;
  return code`
    select(
      ${lower},
      ${upper},
      (item & ${half}) != 0)`;
}

/** Finds the few entries of a tile that matter. It computes tags, which then need no registers. */
export function tileSearch(items: number): string {
  return code`
    // A bit for each entry that reaches the bar, and for any that miss it by less than a vector.
    fn reaching(tile: Tile, first: u32, bar: Entry) -> u32 {
      let tiesWinUntil = bitcast<i32>(min(~bar.tag, 0x7fffffffu) - ownIndex(first));
      var bits = 0u;
      for (var item = 0u; item < ITEMS; item++) {
        let toExceed = bar.key - u32(i32(item / WIDTH * STEP) <= tiesWinUntil);
        if (tile[item].key > toExceed) { bits |= 1u << item; }
      }
      return bits;
    }

    fn entryAt(tile: Tile, first: u32, item: u32) -> Entry {
      let key = ${pick("key", items)};
      return Entry(key, ~(ownIndex(first) + item / WIDTH * STEP + item % WIDTH));
    }`;
}
