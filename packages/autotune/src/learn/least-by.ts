/** The few items that cost least, the cheapest first. */
export function leastBy<Item>(
  items: readonly Item[],
  count: number,
  costOf: (item: Item) => number,
): Item[] {
  return items
    .map((item) => ({ item, cost: costOf(item) }))
    .sort((first, second) => first.cost - second.cost)
    .slice(0, count)
    .map(({ item }) => item);
}
