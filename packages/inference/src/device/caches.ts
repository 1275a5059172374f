/** How much room a plan's key caches get, and which sizes decoding will come to. */
import { ampleCapacity, type Cache, type Plan, type Sizes, sizeOf } from "@kernelpick/lowering";
import { symbolsOf } from "@kernelpick/shape-inference";
import { canGrow } from "./frame.js";
import { storageBytes } from "./steps.js";
import type { Value } from "./values.js";

/** Kernels are compiled ahead for caches of up to this length, or twice the present one. */
const foreseenLength = 2048;
const likelyPrompt = 32;

function lengthOf({ present, axis }: Cache, sizes: Sizes): number {
  return sizeOf(present.shape[axis] ?? 0, sizes);
}

/**
 * Binds the capacities. Caches stay where they are while they fit. Otherwise those that will be
 * fed back from the device get room to grow, and those that go to the host get none.
 */
export function withCapacities(
  caches: readonly Cache[],
  sizes: Sizes,
  inputs: ReadonlyMap<string, Value>,
  { isKept, mostBytes }: { isKept(name: string): boolean; mostBytes: number },
): Sizes {
  const bound = { ...sizes };
  for (const symbol of new Set(caches.map(({ capacity }) => capacity))) {
    const sharing = caches.filter(({ capacity }) => capacity === symbol);
    const length = Math.max(...sharing.map((cache) => lengthOf(cache, sizes)));
    const rooms = sharing.flatMap(({ past, axis }) => {
      const value = inputs.get(past.name);
      return (canGrow(value, axis) && value.room[axis]) || [];
    });
    const candidates = [
      ...rooms.filter((room) => room >= length).slice(0, 1),
      ...(sharing.some(({ present }) => isKept(present.name)) ? [ampleCapacity(length)] : []),
    ];
    const isWithinReach = (capacity: number): boolean => {
      const tried = { ...sizes, [symbol]: capacity };
      return sharing.every(({ present }) => storageBytes(present.storage, tried) <= mostBytes);
    };
    bound[symbol] = candidates.find((one) => one === rooms[0] || isWithinReach(one)) ?? length;
  }
  return bound;
}

/** What can be guessed before any run: a batch of one, and after a prompt, all of decoding's sizes. */
export function likelySizes({ inputs, caches }: Plan): Sizes {
  const symbols = inputs.flatMap(({ shape }) => shape.flatMap(symbolsOf));
  const batches = symbols.filter((symbol) => /batch/i.test(symbol));
  const sizes = Object.fromEntries(batches.map((symbol) => [symbol, 1]));
  if (caches.length === 0) return sizes;
  for (const { past, axis, capacity } of caches) {
    for (const symbol of symbolsOf(past.shape[axis] ?? 0)) sizes[symbol] = 0;
    sizes[capacity] = ampleCapacity(likelyPrompt);
  }
  for (const symbol of symbols) sizes[symbol] ??= likelyPrompt;
  return sizes;
}

/** The sizes of some later steps of one token each, after a run with the given ones. */
export function decodingSizes({ caches }: Plan, sizes: Sizes): Sizes[] {
  const [first] = caches;
  if (!first) return [];
  const length = lengthOf(first, sizes);
  const symbolsIn = (side: "past" | "present"): string[] =>
    caches.flatMap((cache) => symbolsOf(cache[side].shape[cache.axis] ?? 0));
  // A mask's length is a symbol of its own, which is known only by its value.
  const totals = Object.keys(sizes).filter((symbol) => sizes[symbol] === length);
  const [pasts, news] = [symbolsIn("past"), symbolsIn("present")];

  const lengths = [length];
  const last = Math.max(foreseenLength, 2 * length);
  for (let next = 16; next <= last; next *= 2) if (next > length) lengths.push(next - 1);
  // Kernels may be specialised for the alignment of a length.
  return lengths
    .flatMap((past) => [past, past + 1, ...(past === length ? [past + 2, past + 3] : [])])
    .map((past) => {
      const foreseen = { ...sizes };
      for (const symbol of totals) foreseen[symbol] = past + 1;
      for (const symbol of news) foreseen[symbol] = news.length > pasts.length ? 1 : past + 1;
      for (const symbol of pasts) foreseen[symbol] = past;
      for (const { capacity } of caches) {
        const room = sizes[capacity] ?? 0;
        foreseen[capacity] = room > past ? room : room > length ? ampleCapacity(past) : past + 1;
      }
      return foreseen;
    });
}
