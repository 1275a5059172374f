/** Visits every position of some axes: with a thread for each on a GPU, and otherwise in loops. */
import { apply, integer, type Value } from "./value.js";
import type { Writer } from "./writer.js";

/** An axis, by the name of its coordinate and that of the field or derived size that is its extent. */
export type Axis = readonly [coordinate: string, extent: string];

/** Visits a row, `lanes` neighbours from `first` at a time. It may write its body twice. */
export type AlongRow = (visit: (first: Value, lanes: number) => void) => void;

/** A coordinate for each axis. */
export type Coordinates<Axes extends readonly Axis[]> = { readonly [At in keyof Axes]: Value };

/** How an entry point walks its positions. */
export interface Walk {
  readonly name: string;
  /** An expression that must hold for the launch to happen. */
  readonly when?: string;
  /** The kernel's own by default. */
  readonly lanes?: number;
  /**
   * An outer axis along which an operand is contiguous, as in a transpose. The walk then goes in
   * tiles of that axis and the row, so that it uses whole cache lines of both.
   */
  readonly tiled?: Axis;
}

type VisitRow = (coordinates: readonly Value[], along: AlongRow) => void;

/** A GPU's neighbouring threads cross so many rows of a tile. A loop takes so many columns. */
const tile = { rows: 8, columns: 16 };

/**
 * Writes an entry point that visits all positions. A row runs along the first axis, whose extent on
 * a GPU must be a multiple of the lanes. The outer axes follow from the inside out. What `visitRow`
 * computes before it calls `along` is computed once for the row.
 */
export function overPositions<const Axes extends readonly Axis[]>(
  k: Writer,
  walk: Walk,
  [row, ...outer]: readonly [Axis, ...Axes],
  visitRow: (coordinates: Coordinates<Axes>, along: AlongRow) => void,
): void {
  const { tiled } = walk;
  const order = tiled ? [tiled, ...outer.filter((axis) => axis !== tiled)] : outer;
  const visit: VisitRow = (at, along) =>
    visitRow(outer.map((axis) => at[order.indexOf(axis)]) as Coordinates<Axes>, along);
  (k.dialect.isGpu ? inThreads : inOneThread)(k, walk, [row, ...order], visit);
}

function inOneThread(
  k: Writer,
  { name, when, lanes = k.settings.lanes, tiled }: Walk,
  [[column, length], ...outer]: readonly [Axis, ...Axis[]],
  visit: VisitRow,
): void {
  const columns = (from: Value, to: Value): void =>
    inLoops(k, outer, (at) => visit(at, (body) => inLanes(k, column, from, to, lanes, body)));
  k.entry(name, { groups: 1, when }, () => {
    if (!tiled) return columns(integer(0), k.size(length));
    k.loop("tileStart", { to: k.size(length), by: tile.columns }, (start) =>
      columns(start, k.let("tileEnd", start.plus(tile.columns).min(k.size(length)))),
    );
  });
}

function inThreads(
  k: Writer,
  { name, when, lanes = k.settings.lanes, tiled }: Walk,
  [[column, length], ...outer]: readonly [Axis, ...Axis[]],
  visit: VisitRow,
): void {
  const [perRow, tiles, items] = [`${name}PerRow`, `${name}Tiles`, `${name}Items`];
  const slot: Axis = [lanes > 1 ? "slot" : column, perRow];
  const axes: [Axis, ...Axis[]] = [slot, ...(tiled ? outer.with(0, ["tile", tiles]) : outer)];
  k.derive({
    [perRow]: `${length} / ${lanes}`,
    ...(tiled && { [tiles]: `ceil(${tiled[1]} / ${tile.rows})` }),
    [items]: [...axes.map(([, extent]) => extent), ...(tiled ? [tile.rows] : [])].join(" * "),
  });
  const { threads } = k.settings;
  k.entry(name, { groups: `ceil(${items} / ${threads})`, when }, ({ group, thread }) => {
    const item = k.let("item", group.times(threads).plus(thread));
    k.when(item.below(k.size(items)), () => {
      const place = tiled ? k.let("place", item.shiftedRight(Math.log2(tile.rows))) : item;
      const [first, ...at] = unravel(k, place, axes);
      const along: AlongRow = (body) => body(k.let(column, first.times(lanes)), lanes);
      if (!tiled) return visit(at, along);
      const across = k.let(
        tiled[0],
        (at[0] as Value).times(tile.rows).plus(item.and(tile.rows - 1)),
      );
      k.when(across.below(k.size(tiled[1])), () => visit(at.with(0, across), along));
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
