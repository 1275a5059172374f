/**
 * Selection for a k that shared memory cannot hold. Each digit takes two launches, one that counts
 * and one that narrows every line's window, and both do nothing for a line whose window is narrow
 * enough. The entries that reach the window are then gathered and sorted in device memory.
 */
import { code } from "../../../source-text.js";
import type { EntryPoint, Layout, Module } from "./dialect.js";
import { commonSizes } from "./launching.js";
import { mergeStep, sharedList, sorting } from "./list.js";
import { inputTiles, lineAccess } from "./tiles.js";
import { windows } from "./window.js";

export const radixShape = { threads: 256, items: 16, digitBits: 11, runLength: 1024 } as const;

const helpers = code`
  fn isFirstDigit() -> bool {
    return sizes.byTag == 0 && sizes.shift == 32 - DIGIT_BITS;
  }

  fn windowOf(line: u32) -> Window {
    if (isFirstDigit()) { return widestWindow(); }
    return windows[line];
  }

  fn isSettled(window: Window) -> bool {
    return !isFirstDigit() && window.above + window.inside <= sizes.shortlist;
  }

  // A line has two lists, between which the rounds of the sort go back and forth.
  fn listOf(line: u32, side: u32) -> Offset {
    return (2 * Offset(line) + side) * sizes.shortlist;
  }

  // A line that is wanted whole skips selection. A list that is not full is padded.
  fn candidate(line: u32, slot: u32) -> Entry {
    if (sizes.shortlist == sizes.n) {
      return Entry(keyOf(readValue(offsetOf(startOf(line, sizes.n), slot))), ~slot);
    }
    if (slot < windows[line].above + windows[line].inside) { return lists[listOf(line, 1u) + slot]; }
    return Entry(0u, slot);
  }

  fn putSorted(line: u32, side: u32, run: u32, slot: u32, entry: Entry) {
    if (run < sizes.shortlist) {
      lists[listOf(line, side) + slot] = entry;
    } else if (slot < sizes.k) {
      writeResult(line, slot, entry.tag);
    }
  }`;

const findSlice = code`
  let line = group / sizes.groupsPerLine;
  if (line >= sizes.lines) { return; }
  let begin = (group % sizes.groupsPerLine) * sizes.sliceLength;
  let end = min(begin + sizes.sliceLength, sizes.n);`;

const countDigits = code`
  ${findSlice}
  let window = windowOf(line);
  clearBins();
  if (agreed(u32(isSettled(window))) == 1) { return; }
  for (var first = begin; first < end; first += THREADS * ITEMS) {
    let tile = unpack(fetch(startOf(line, sizes.n), first, end), first, end);
    for (var item = 0u; item < ITEMS; item++) {
      tally(tile[item], window, sizes.byTag == 1, sizes.shift);
    }
  }
  workgroupBarrier();
  for (var bin = thread; bin < BINS; bin += THREADS) {
    let count = atomicLoad(&bins[bin]);
    if (count > 0) { atomicAdd(&histograms[Offset(line) * BINS + bin], count); }
  }`;

const narrowWindows = code`
  if (group >= sizes.lines) { return; }
  let window = windowOf(group);
  if (agreed(u32(isSettled(window))) == 1) { return; }
  for (var part = 0u; part < BINS_PER_THREAD; part++) {
    let bin = part * THREADS + thread;
    let at = Offset(group) * BINS + bin;
    atomicStore(&bins[bin], atomicExchange(&histograms[at], 0u));
  }
  workgroupBarrier();
  let narrower = narrow(window, sizes.byTag == 1, sizes.shift, sizes.k);
  if (thread == 0) {
    windows[group] = narrower;
    atomicStore(&gathered[group], 0u);
  }`;

const gatherEntries = code`
  ${findSlice}
  let bar = windows[line].low;
  for (var first = begin; first < end; first += THREADS * ITEMS) {
    let tile = unpack(fetch(startOf(line, sizes.n), first, end), first, end);
    var reaching = 0u;
    for (var item = 0u; item < ITEMS; item++) { reaching += u32(!beats(bar, tile[item])); }
    // One thread reserves room for all, since a line's counter takes its additions one by one.
    var slot = sumBefore(reaching);
    if (thread == THREADS - 1) { reserved = atomicAdd(&gathered[line], slot + reaching); }
    workgroupBarrier();
    slot += reserved;
    for (var item = 0u; item < ITEMS; item++) {
      if (!beats(bar, tile[item])) {
        lists[listOf(line, 1u) + slot] = tile[item];
        slot++;
      }
    }
  }`;

const sortRuns = code`
  let line = group / sizes.groupsPerLine;
  if (line >= sizes.lines) { return; }
  let first = (group % sizes.groupsPerLine) * HALF;
  let count = min(HALF, sizes.shortlist - first);
  for (var slot = thread; slot < count; slot += THREADS) {
    list[slot] = candidate(line, first + slot);
  }
  workgroupBarrier();
  let sorted = sortList(count);
  for (var slot = thread; slot < count; slot += THREADS) {
    putSorted(line, 0u, HALF, first + slot, list[sorted + slot]);
  }`;

const mergeRuns = code`
  let line = group / sizes.groupsPerLine;
  let slot = (group % sizes.groupsPerLine) * THREADS + thread;
  if (line >= sizes.lines || slot >= sizes.shortlist) { return; }
  let run = HALF << sizes.round;
  let source = listOf(line, sizes.round % 2);
  let merged = mergedListSlot(source, sizes.shortlist, run, slot);
  putSorted(line, 1 - sizes.round % 2, 2 * run, merged, lists[source + slot]);`;

const entryPoints: EntryPoint[] = [
  {
    name: "countDigits",
    comment: "Each group adds a slice to its line's histogram.",
    body: countDigits,
  },
  {
    name: "narrowWindows",
    comment: "Each group narrows a line's window by a digit.",
    body: narrowWindows,
  },
  {
    name: "gatherEntries",
    comment: "Each group lists a slice's best entries.",
    body: gatherEntries,
  },
  { name: "sortRuns", comment: "Each group sorts a run of a line's list.", body: sortRuns },
  {
    name: "mergeRuns",
    comment: "Each thread moves an entry into a run twice as long.",
    body: mergeRuns,
  },
];

export function radixModule(layout: Layout): Module {
  const { threads, items, digitBits, runLength } = radixShape;
  return {
    layout,
    threads,
    sizes: [...commonSizes, "shortlist", "groupsPerLine", "sliceLength", "byTag", "shift", "round"],
    scratch: {
      histograms: "atomic<u32>",
      windows: "Window",
      gathered: "atomic<u32>",
      lists: "Entry",
    },
    parts: [
      lineAccess(layout),
      inputTiles(layout, items, "THREADS"),
      windows(2 ** digitBits),
      "var<workgroup> reserved: u32;",
      sharedList(2 * runLength),
      sorting,
      mergeStep("mergedListSlot", "lists", "Offset"),
      helpers,
    ],
    entryPoints,
  };
}
