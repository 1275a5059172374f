/**
 * The sieve: a workgroup streams tiles past a bar, and lists the entries that reach it. When the
 * list overflows, radix selection among the listed entries raises the bar. It soon lets very few
 * through, so that the stream runs at the speed of memory.
 */
import { code } from "../../../source-text.js";
import type { Layout } from "./dialect.js";
import { sharedList, sorting, thinning } from "./list.js";
import { inputTiles, lineAccess, tileSearch } from "./tiles.js";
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

export function delegatesOf({ threads, capacity }: SieveShape): number {
  return Math.min(4, capacity / threads);
}

/** The list, the bins, and at most a word and a half a thread for sums and odd variables. */
export function sharedBytesOf({ threads, capacity }: Omit<SieveShape, keyof Layout>): number {
  return 8 * capacity + 4 * binsFor(threads) + 6 * threads + 256;
}

const preparation = code`
  var<workgroup> weakest: atomic<u32>;

  // Each of \`wanted\` teams holds a key as good as the weakest team's best. It is a quick bar,
  // but about wanted × ln(wanted) entries reach it.
  fn barOfTeams(best: u32, wanted: u32) -> Entry {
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
    tileSearch(shape.items),
    sharedList(shape.capacity),
    windows(binsFor(shape.threads)),
    thinning,
    sorting,
    preparation,
    code`
      // A thread's delegates are the best keys of so many parts of its tile. The k-th best of all
      // delegates is a bar that few more than k entries reach.
      const DELEGATES = ${delegatesOf(shape)}u;`,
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
  /** A bit for each entry of the `tile` that reaches the `bar`. */
  readonly reaching: string;
  /** The tile's entry number `item`. */
  readonly entry: string;
}

export const inputSource: Source = {
  items: "ITEMS",
  fetch: "fetch",
  tile: "unpack(fetched, first, end)",
  reaching: "reaching(tile, first, bar)",
  entry: "entryAt(tile, first, item)",
};

/** Sets the `bar` from the first `tile`, before any of its entries is listed. */
function firstBar(items: string): string {
  return code`
    if (4 * wanted <= THREADS) {
      bar = barOfTeams(best, wanted);
    } else if (2 * wanted <= THREADS * DELEGATES && end - begin > 2 * most) {
      for (var delegate = 0u; delegate < DELEGATES; delegate++) {
        var key = 1u;
        for (var item = 0u; item < ${items}; item++) {
          if (item % DELEGATES == delegate) { key = max(key, tile[item].key); }
        }
        list[delegate * THREADS + thread] = Entry(key, delegate * THREADS + thread);
      }
      bar.key = findBar(THREADS * DELEGATES, wanted, wanted + wanted / 16 + 4).key;
    }`;
}

export function sift(name: string, { items, fetch, tile, reaching, entry }: Source): string {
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
        if (turn == 0) {
          ${firstBar(items)}
        }

        // A bit for each entry that is neither listed nor ruled out.
        var waiting = select(0u, ~0u, best >= bar.key);
        while (true) {
          if (waiting != 0) {
            waiting &= ${reaching};
            var slot = atomicAdd(&listed, countOneBits(waiting));
            for (; waiting != 0 && slot < CAPACITY; slot++) {
              let item = 31 - countLeadingZeros(waiting);
              list[slot] = ${entry};
              waiting ^= 1u << item;
            }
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
