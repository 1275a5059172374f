import { code } from "../../../source-text.js";

/**
 * Radix selection. A window is a range of entries that holds the k-th best. Counting its entries
 * by their leading digit tells which part of it does, and that part is the next window. Digits are
 * taken from the keys until those tie, and then from the tags.
 */
export function windows(bins: number): string {
  return code`
    const DIGIT_BITS = ${Math.log2(bins)}u;
    const BINS = 1u << DIGIT_BITS;
    const BINS_PER_THREAD = BINS / THREADS;

    // Both ends belong to it. \`above\` entries beat it, and \`inside\` lie in it.
    struct Window { low: Entry, high: Entry, above: u32, inside: u32 }

    var<workgroup> bins: array<atomic<u32>, BINS>;

    var<workgroup> chosen: Window;

    fn widestWindow() -> Window {
      return Window(Entry(1u, 0u), Entry(~0u, ~0u), 0u, 0u);
    }

    fn contains(window: Window, entry: Entry) -> bool {
      return !beats(window.low, entry) && !beats(entry, window.high);
    }

    fn clearBins() {
      for (var part = 0u; part < BINS_PER_THREAD; part++) {
        atomicStore(&bins[part * THREADS + thread], 0u);
      }
    }

    // The best entries go in bin 0.
    fn tally(entry: Entry, window: Window, byTag: bool, shift: u32) {
      if (contains(window, entry)) {
        let depth = select(window.high.key - entry.key, window.high.tag - entry.tag, byTag);
        atomicAdd(&bins[depth >> shift], 1u);
      }
    }

    fn binOf(window: Window, byTag: bool, shift: u32, bin: u32) -> Window {
      var part = window;
      let span = (1u << shift) - 1;
      if (byTag) {
        part.high.tag -= bin << shift;
        part.low.tag = part.high.tag - min(span, part.high.tag - part.low.tag);
      } else {
        part.high.key -= bin << shift;
        part.low.key = part.high.key - min(span, part.high.key - part.low.key);
      }
      return part;
    }

    // The part of the window that holds the entry of rank \`wanted\`. It leaves the bins empty.
    fn narrow(window: Window, byTag: bool, shift: u32, wanted: u32) -> Window {
      var counts: array<u32, BINS_PER_THREAD>;
      var total = 0u;
      for (var part = 0u; part < BINS_PER_THREAD; part++) {
        counts[part] = atomicLoad(&bins[thread * BINS_PER_THREAD + part]);
        atomicStore(&bins[thread * BINS_PER_THREAD + part], 0u);
        total += counts[part];
      }
      var above = window.above + sumBefore(total);
      if (above < wanted && wanted <= above + total) {
        for (var part = 0u; part < BINS_PER_THREAD; part++) {
          if (above < wanted && wanted <= above + counts[part]) {
            let found = binOf(window, byTag, shift, thread * BINS_PER_THREAD + part);
            chosen = Window(found.low, found.high, above, counts[part]);
          }
          above += counts[part];
        }
      }
      workgroupBarrier();
      return chosen;
    }`;
}
