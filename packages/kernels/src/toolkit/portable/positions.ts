/** Visits every position of some axes: with a thread for each on a GPU, and otherwise in loops. */
import { apply, integer, type Value } from "./value.js";
import type { Writer } from "./writer.js";

/** An axis, by the name of its coordinate and that of the field or derived size that is its extent. */
export type Axis = readonly [coordinate: string, extent: string];

/** Visits a row, `lanes` neighbours from `first` at a time. It may write its body twice. */
export type AlongRow = (visit: (first: Value, lanes: number) => void) => void;

/** A coordinate for each axis. */
export type Coordinates<Axes extends readonly Axis[]> = { readonly [At in keyof Axes]: Value };

/**
 * Writes an entry point that visits all positions. A row runs along `innermost`, whose extent on a
 * GPU must be a multiple of the kernel's lanes. What `visitRow` computes before it calls `along` is
 * computed once for the row. The `outer` axes are listed from the inside out.
 */
export function overPositions<const Axes extends readonly Axis[]>(
  k: Writer,
  { name, when, lanes = k.settings.lanes }: { name: string; when?: string; lanes?: number },
  [innermost, ...outer]: readonly [Axis, ...Axes],
  visitRow: (coordinates: Coordinates<Axes>, along: AlongRow) => void,
): void {
  const { threads } = k.settings;
  const [column, length] = innermost;
  const visit = visitRow as (coordinates: readonly Value[], along: AlongRow) => void;
  if (!k.dialect.isGpu) {
    const along: AlongRow = (body) => inLanes(k, column, integer(0), k.size(length), lanes, body);
    k.entry(name, { groups: 1, when }, () => inLoops(k, outer, (at) => visit(at, along)));
    return;
  }
  const [perRow, items] = [`${name}PerRow`, `${name}Items`];
  k.derive({
    [perRow]: `${length} / ${lanes}`,
    [items]: [perRow, ...outer.map(([, extent]) => extent)].join(" * "),
  });
  k.entry(name, { groups: `ceil(${items} / ${threads})`, when }, ({ group, thread }) => {
    const item = k.let("item", group.times(threads).plus(thread));
    k.when(item.below(k.size(items)), () => {
      const slot: Axis = [lanes > 1 ? "slot" : column, perRow];
      const [first, ...at] = unravel(k, item, [slot, ...outer]);
      visit(at, (body) => body(k.let(column, first.times(lanes)), lanes));
    });
  });
}

/** The coordinates of the item with this number, the first axis counting fastest. */
export function unravel<const Axes extends readonly Axis[]>(
  k: Writer,
  item: Value,
  axes: Axes,
): Coordinates<Axes> {
  let rest = item;
  return axes.map(([coordinate, extent], axis) => {
    const within = rest;
    const [next] = axes[axis + 1] ?? [];
    if (!next) return within;
    const isLast = axis + 2 === axes.length;
    rest = k.let(isLast ? next : "rest", apply("quotient", within, k.size(extent)));
    return k.let(coordinate, within.minus(rest.times(k.size(extent))));
  }) as Coordinates<Axes>;
}

/** Nests a loop for each axis, the first innermost. */
export function inLoops(
  k: Writer,
  axes: readonly Axis[],
  visit: (coordinates: readonly Value[]) => void,
): void {
  const [coordinate, extent] = axes.at(-1) ?? [];
  if (!coordinate || !extent) visit([]);
  else {
    k.loop(coordinate, { to: k.size(extent) }, (at) =>
      inLoops(k, axes.slice(0, -1), (inner) => visit([...inner, at])),
    );
  }
}

/** Loops over a range in vectors while they last, and then one by one. */
export function inLanes(
  k: Writer,
  counter: string,
  from: Value,
  to: Value,
  lanes: number,
  visit: (first: Value, lanes: number) => void,
): void {
  const whole = lanes > 1 ? k.let("vectorsEnd", from.plus(to.minus(from).and(-lanes))) : from;
  if (lanes > 1) k.loop(counter, { from, to: whole, by: lanes }, (first) => visit(first, lanes));
  k.loop(counter, { from: whole, to }, (first) => visit(first, 1));
}
