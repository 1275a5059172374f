/**
 * The sieve: a workgroup streams tiles past a bar, and lists the entries that reach it. When the
 * list overflows, radix selection among the listed entries raises the bar. It soon lets very few
 * through, so that the stream runs at the speed of memory.
 */
import { code, type Piece } from "../../source-text.js";
import type { Layout } from "./dialect.js";
import { sharedList, sorting, thinning } from "./list.js";
import { inputTiles, lineAccess } from "./tiles.js";
import { windows } from "./window.js";

export type SieveShape = Layout & {
  readonly threads: number;
  /** Values per thread in a tile. */
  readonly items: number;
  /** Entries in the list, of which k may take half. */
  readonly capacity: number;
};

function binsFor(threads: number): number {
  return Math.min(1024, 4 * threads);
}

/** The list, the bins, and at most a word and a half a thread for sums and odd variables. */
export function sharedBytesOf({ threads, capacity }: Omit<SieveShape, keyof Layout>): number {
  return 8 * capacity + 4 * binsFor(threads) + 6 * threads + 256;
}

const firstBar = code`
  var<workgroup> weakest: atomic<u32>;

  // Each of \`wanted\` teams holds a key as good as the weakest team's best.
  fn firstBar(best: u32, wanted: u32) -> Entry {
    atomicMax(&bins[thread % wanted], best);
    workgroupBarrier();
    if (thread < wanted) {
      atomicMin(&weakest, atomicLoad(&bins[thread]));
      atomicStore(&bins[thread], 0u);
    }
    workgroupBarrier();
    return Entry(max(1u, atomicLoad(&weakest)), 0u);
  }

  fn emptyList() {
    clearBins();
    if (thread < 4) { atomicStore(&extremes[thread], 0u); }
    if (thread == 0) {
      atomicStore(&listed, 0u);
      atomicStore(&weakest, ~0u);
    }
    workgroupBarrier();
  }

  // Tiles are taken from both ends in turn, so that a sorted line shows its best at once.
  fn tileAt(turn: u32, tiles: u32) -> u32 {
    return select(turn / 2, tiles - 1 - turn / 2, turn % 2 == 1);
  }`;

/** Everything that a sift needs. */
export function sieveParts(shape: SieveShape): string[] {
  return [
    lineAccess(shape),
    inputTiles(shape, shape.items, "THREADS"),
    sharedList(shape.capacity),
    windows(binsFor(shape.threads)),
    thinning,
    sorting,
    firstBar,
  ];
}

/** Where a sift's tiles come from. */
export interface Source {
  /** The constant that holds the number of entries per thread. */
  readonly items: string;
  /** A function of `(start, first, end)`. */
  readonly fetch: string;
  /** The tile, given what was `fetched` and its `first` position. */
  readonly tile: string;
}

export const inputSource: Source = {
  items: "ITEMS",
  fetch: "fetch",
  tile: "unpack(fetched, first, end)",
};

/** Lists the thread's `waiting` entries that reach the bar, all of them or none. */
function listing(items: string): Piece {
  return code`
    for (var item = 0u; item < ${items}; item++) {
      if (beats(bar, tile[item])) { waiting &= ~(1u << item); }
    }
    var slot = atomicAdd(&listed, countOneBits(waiting));
    if (slot + countOneBits(waiting) <= CAPACITY) {
      for (var item = 0u; item < ${items}; item++) {
        if ((waiting & (1u << item)) != 0) {
          list[slot] = tile[item];
          slot++;
        }
      }
      waiting = 0u;
    } else {
      for (; slot < CAPACITY; slot++) { list[slot] = Entry(0u, 0u); }
    }`;
}

export function sift(name: string, { items, fetch, tile }: Source): string {
  return code`
    // Lists the best \`wanted\` entries from begin to end, among at most \`most\`, and counts the list.
    fn ${name}(start: Offset, begin: u32, end: u32, wanted: u32, most: u32) -> u32 {
      let tileLength = THREADS * ${items};
      let tiles = (end - begin + tileLength - 1) / tileLength;
      var fetched = ${fetch}(start, begin, end);
      emptyList();
      var bar = Entry(1u, 0u);
      var count = 0u;
      for (var turn = 0u; turn < tiles; turn++) {
        let first = begin + tileAt(turn, tiles) * tileLength;
        let tile = ${tile};
        let isLast = turn + 1 == tiles;
        if (!isLast) { fetched = ${fetch}(start, begin + tileAt(turn + 1, tiles) * tileLength, end); }
        var best = 0u;
        for (var item = 0u; item < ${items}; item++) { best = max(best, tile[item].key); }
        if (turn == 0 && wanted <= THREADS) { bar = firstBar(best, wanted); }

        // A bit for each entry that is neither listed nor ruled out.
        var waiting = select(0u, ~0u >> (32 - ${items}), best >= bar.key);
        while (true) {
          if (waiting != 0) {
            ${listing(items)}
          }
          workgroupBarrier();
          count = agreed(atomicLoad(&listed));
          if (count <= select(CAPACITY, most, isLast)) { break; }
          bar = findBar(min(count, CAPACITY), wanted, select(most, min(HALF, 2 * most), count > CAPACITY));
          dropBelow(bar, min(count, CAPACITY));
        }
      }
      return count;
    }`;
}
