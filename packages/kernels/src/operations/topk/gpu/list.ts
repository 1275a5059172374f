/** What a workgroup does with `list`, its candidates in shared memory. */
import { code } from "../../../source-text.js";

export function sharedList(capacity: number): string {
  return code`
    const CAPACITY = ${capacity}u;
    const HALF = CAPACITY / 2;

    var<workgroup> list: array<Entry, CAPACITY>;`;
}

/**
 * One step of a merge sort in which every entry finds its own place, so that it needs no power of
 * two and takes the same time on any data.
 */
export function mergeStep(name: string, array: string, offsetType: "u32" | "Offset"): string {
  return code`
    // Where an entry goes when its sorted run and the neighbouring one become one.
    fn ${name}(source: ${offsetType}, count: u32, run: u32, slot: u32) -> u32 {
      let entry = ${array}[source + slot];
      let own = slot & ~(run - 1);
      let other = own ^ run;
      let end = min(other + run, count);
      var next = other;
      for (var jump = run; jump > 0; jump /= 2) {
        if (next + jump <= end && beats(${array}[source + next + jump - 1], entry)) { next += jump; }
      }
      return min(own, other) + (slot - own) + (next - other);
    }`;
}

export const sorting: string = code`
  const FIRST_RUN = 16u;

  ${mergeStep("mergedSlot", "list", "u32")}

  // Sorts at most HALF entries, best first, and returns which half of the list they ended up in.
  fn sortList(count: u32) -> u32 {
    for (var slot = thread; slot < count; slot += THREADS) {
      let entry = list[slot];
      let first = slot - slot % FIRST_RUN;
      var rank = first;
      for (var other = 0u; other < FIRST_RUN; other++) {
        let rival = list[first + other];
        rank += u32(first + other < count && beats(rival, entry));
      }
      list[HALF + rank] = entry;
    }
    workgroupBarrier();
    var source = HALF;
    for (var run = FIRST_RUN; run < count; run *= 2) {
      for (var slot = thread; slot < count; slot += THREADS) {
        list[HALF - source + mergedSlot(source, count, run, slot)] = list[source + slot];
      }
      source = HALF - source;
      workgroupBarrier();
    }
    return source;
  }`;

/** Needs `windows`. Its bins must be empty and `extremes` zero, as it leaves them. */
export const thinning: string = code`
  const BATCH = 2u;

  var<workgroup> listed: atomic<u32>;

  // The greatest key and tag in a window, and the complements of the least.
  var<workgroup> extremes: array<atomic<u32>, 4>;

  // Shrinks a window to its entries, so that no digit is spent on bits that they all share.
  fn fitted(window: Window, count: u32) -> Window {
    var low = Entry(~0u, ~0u);
    var high = Entry(0u, 0u);
    for (var slot = thread; slot < count; slot += THREADS) {
      let entry = list[slot];
      if (contains(window, entry)) {
        low = Entry(min(low.key, entry.key), min(low.tag, entry.tag));
        high = Entry(max(high.key, entry.key), max(high.tag, entry.tag));
      }
    }
    atomicMax(&extremes[0], high.key);
    atomicMax(&extremes[1], high.tag);
    atomicMax(&extremes[2], ~low.key);
    atomicMax(&extremes[3], ~low.tag);
    workgroupBarrier();
    high = Entry(atomicLoad(&extremes[0]), atomicLoad(&extremes[1]));
    low = Entry(~atomicLoad(&extremes[2]), ~atomicLoad(&extremes[3]));
    if (low.key != high.key) {
      low.tag = 0u;
      high.tag = ~0u;
    }
    return Window(low, high, window.above, window.inside);
  }

  // A bar that at least \`wanted\` and at most \`most\` of the listed entries reach.
  fn findBar(count: u32, wanted: u32, most: u32) -> Entry {
    var window = widestWindow();
    while (true) {
      window = fitted(window, count);
      let byTag = window.low.key == window.high.key;
      let span = select(window.high.key - window.low.key, window.high.tag - window.low.tag, byTag);
      let shift = 32 - countLeadingZeros(span >> DIGIT_BITS);
      for (var slot = thread; slot < count; slot += THREADS) {
        tally(list[slot], window, byTag, shift);
      }
      workgroupBarrier();
      if (thread < 4) { atomicStore(&extremes[thread], 0u); }
      window = narrow(window, byTag, shift, wanted);
      if (agreed(window.above + window.inside) <= most) { break; }
    }
    return window.low;
  }

  // Drops the entries under the bar. Those that stay only move to slots that have been read.
  fn dropBelow(bar: Entry, count: u32) {
    if (thread == 0) { atomicStore(&listed, 0u); }
    for (var first = 0u; first < count; first += BATCH * THREADS) {
      var batch: array<Entry, BATCH>;
      var staying = 0u;
      for (var item = 0u; item < BATCH; item++) {
        let slot = first + item * THREADS + thread;
        // Dawn does not zero a variable afresh in each turn of a loop.
        batch[item] = Entry(0u, 0u);
        if (slot < count) { batch[item] = list[slot]; }
        staying += u32(!beats(bar, batch[item]));
      }
      workgroupBarrier();
      var slot = atomicAdd(&listed, staying);
      for (var item = 0u; item < BATCH; item++) {
        if (!beats(bar, batch[item])) {
          list[slot] = batch[item];
          slot++;
        }
      }
    }
    workgroupBarrier();
  }`;
