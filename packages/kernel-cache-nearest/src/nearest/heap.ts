/** Ordered by distance, then by `order`. */
export interface Ranked {
  readonly distance: number;
  readonly order: number;
}

function precedes(first: Ranked, second: Ranked): boolean {
  return (
    first.distance < second.distance ||
    (first.distance === second.distance && first.order < second.order)
  );
}

/** A binary heap that gives up its nearest item first. */
export class Heap<Item extends Ranked> {
  readonly #items: Item[] = [];

  push(item: Item): void {
    const items = this.#items;
    let place = items.length;
    while (place > 0) {
      const above = (place - 1) >> 1;
      const parent = items[above] as Item;
      if (!precedes(item, parent)) break;
      items[place] = parent;
      place = above;
    }
    items[place] = item;
  }

  pop(): Item | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop();
    if (last === undefined || items.length === 0) return first;
    let place = 0;
    for (let below = 1; below < items.length; below = 2 * place + 1) {
      const sibling = items[below + 1];
      if (sibling && precedes(sibling, items[below] as Item)) below++;
      const child = items[below] as Item;
      if (!precedes(child, last)) break;
      items[place] = child;
      place = below;
    }
    items[place] = last;
    return first;
  }
}
