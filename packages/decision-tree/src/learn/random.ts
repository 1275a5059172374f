/** Uniform numbers in [0, 1) from a Weyl sequence and an integer hash, so that training repeats. */
export function seededRandom(seed: number): () => number {
  let state = Math.imul(seed | 0, 0x85ebca6b);
  return (): number => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<Item>(items: Iterable<Item>, random: () => number): Item[] {
  return Array.from(items, (item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);
}
