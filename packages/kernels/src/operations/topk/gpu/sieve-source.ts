import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import type { Dialect, EntryPoint, Module } from "./dialect.js";
import { commonDerived, commonSizes, launchOf } from "./launching.js";
import { inputSource, type SieveShape, type Source, sieveParts, sift } from "./sifting.js";
import { pick } from "./tiles.js";

export type SieveParameters = SieveShape & {
  /** Lines are sliced until each compute unit has about this many groups; 0 leaves them whole. */
  readonly fill: number;
  /** Whether the merge is launched while the slices are still being sifted. */
  readonly overlap: boolean;
};

/** Entries per thread in a tile of the merge. */
export const listedItems = 8;

const shortlistTiles = code`
  const LISTED_ITEMS = ${listedItems}u;
  alias ListedTile = array<Entry, LISTED_ITEMS>;

  fn fetchListed(start: Offset, first: u32, end: u32) -> ListedTile {
    var tile: ListedTile;
    for (var item = 0u; item < LISTED_ITEMS; item++) {
      let slot = first + item * THREADS + thread;
      if (slot < end) { tile[item] = shortlists[start + slot]; }
    }
    return tile;
  }

  fn reachingListed(tile: ListedTile, bar: Entry) -> u32 {
    var bits = 0u;
    for (var item = 0u; item < LISTED_ITEMS; item++) {
      if (!beats(bar, tile[item])) { bits |= 1u << item; }
    }
    return bits;
  }

  fn listedAt(tile: ListedTile, item: u32) -> Entry {
    let key = ${pick("key", listedItems)};
    let tag = ${pick("tag", listedItems)};
    return Entry(key, tag);
  }`;

const shortlistSource: Source = {
  items: "LISTED_ITEMS",
  fetch: "fetchListed",
  tile: "fetched",
  reaching: "reachingListed(tile, bar)",
  entry: "listedAt(tile, item)",
};

const finishing = code`
  // A few surplus entries cost less to sort than to weed out.
  fn mostToSort() -> u32 {
    return min(HALF, max(64u, sizes.k + sizes.k / 4 + 16));
  }

  fn writeBest(line: u32, count: u32) {
    let sorted = sortList(count);
    for (var rank = thread; rank < sizes.k; rank += THREADS) {
      writeResult(line, rank, list[sorted + rank].tag);
    }
  }`;

function entryPoints({ releaseNext, awaitPrevious }: Dialect): EntryPoint[] {
  return [
    {
      name: "siftSlices",
      comment: "Each group finishes a whole line, or makes a shortlist of one slice.",
      body: code`
        ${releaseNext}
        let line = group / sizes.slices;
        if (line >= sizes.lines) { return; }
        let begin = (group % sizes.slices) * sizes.sliceLength;
        let end = min(begin + sizes.sliceLength, sizes.n);
        let most = select(sizes.shortlist, mostToSort(), sizes.slices == 1);
        let count = siftInput(startOf(line, sizes.n), begin, end, sizes.k, most);
        if (sizes.slices == 1) {
          writeBest(line, count);
          return;
        }
        for (var slot = thread; slot < sizes.shortlist; slot += THREADS) {
          var entry = Entry(0u, 0u);
          if (slot < count) { entry = list[slot]; }
          shortlists[Offset(group) * sizes.shortlist + slot] = entry;
        }`,
    },
    {
      name: "mergeSlices",
      comment: "Each group finishes a line from the shortlists of its slices.",
      body: code`
        if (group >= sizes.lines) { return; }
        let length = sizes.slices * sizes.shortlist;
        ${awaitPrevious}
        writeBest(group, siftListed(Offset(group) * length, 0u, length, sizes.k, mostToSort()));`,
    },
  ];
}

/** How lines are sliced, as expressions over the problem. */
export function slicing({
  threads,
  items,
  capacity,
  fill,
}: SieveParameters): KernelCode["derived"] {
  const tile = threads * items;
  const toFill = `floor(${fill} * device.computeUnits / max(1, lines))`;
  // With more slices than this, merging them would take longer than sifting one.
  const balanced = "ceil(sqrt(n / shortlist))";
  return {
    ...commonDerived,
    // Room for a few more than k usually saves radix selection a second digit.
    shortlist: `min(${capacity / 2}, k + floor(k / 16) + 16)`,
    sliceLength: `${tile} * max(1, ceil(n / ${tile} / max(1, min(${toFill}, ${balanced}))))`,
    slices: "max(1, ceil(n / sliceLength))",
  };
}

export function emitSieve(parameters: SieveParameters, dialect: Dialect): KernelCode {
  const { threads, items, capacity, overlap } = parameters;
  const module: Module = {
    layout: parameters,
    threads,
    residentThreads: items > 16 ? 512 : 1024,
    sizes: [...commonSizes, "slices", "sliceLength", "shortlist"],
    scratch: { shortlists: "Entry" },
    parts: [
      ...sieveParts(parameters),
      sift("siftInput", inputSource),
      shortlistTiles,
      sift("siftListed", shortlistSource),
      finishing,
    ],
    entryPoints: entryPoints(dialect),
  };
  const sharedBytes = 8 * capacity;
  return {
    source: dialect.write(module),
    derived: slicing(parameters),
    scratch: [
      { name: "shortlists", bytes: "max(256, 8 * lines * slices * shortlist * (slices > 1))" },
    ],
    launches: [
      launchOf(module, "siftSlices", { groups: "lines * slices", sharedBytes }),
      launchOf(module, "mergeSlices", {
        groups: "lines",
        sharedBytes,
        when: "slices > 1",
        overlapsPrevious: overlap,
      }),
    ],
  };
}
