/**
 * One factor's tile in workgroup memory: a row of `vec4f` for each step of k. It gets there through
 * registers, so that the next tile's loads are in flight while this one is multiplied.
 */
import { code, plus, times } from "../../../source-text.js";
import type { Direction, Reader } from "./readers.js";

export interface TileShape {
  /** The tile's extent along m or n. */
  readonly width: number;
  readonly depth: number;
  readonly direction: Direction;
  readonly runLength: number;
}

export interface SharedTile {
  readonly declarations: string;
  /** Statements that start loading the tile at `depth`. */
  readonly fetch: string;
  /** Statements that put what was fetched into workgroup memory. */
  readonly stash: string;
  /** The place of four elements at `step`. `quad` counts from the thread's own first one. */
  at(quad: number): string;
}

/** Workgroup memory serves this many `vec4f` at once, if they lie in different banks. */
const banks = 8;

/** Runs along k are transposed as they are stored. The skew keeps those stores in different banks. */
function skewOf({ depth, direction, runLength }: TileShape): number {
  const runs = depth / runLength;
  return direction === "depth" && runs > 1 ? Math.ceil(banks / runs) : 0;
}

/** The `vec4f` that one stage of a tile takes. */
export function tileLength(shape: TileShape): number {
  const { width, depth, runLength } = shape;
  return (depth * width) / 4 + skewOf(shape) * (depth / runLength - 1);
}

export function sharedTile(
  reader: Reader,
  {
    width,
    depth,
    threads,
    stages,
  }: { width: number; depth: number; threads: number; stages: number },
): SharedTile {
  const { factor, direction, length: runLength } = reader;
  const shape = { width, depth, direction, runLength };
  const quads = width / 4;
  const runStride = runLength * quads + skewOf(shape);
  const [corner, lane] = factor === "A" ? ["tile.row", "laneM"] : ["tile.column", "laneN"];
  const skewed = skewOf(shape) ? ` + step / ${runLength} * ${skewOf(shape)}` : "";
  const stage = stages > 1 ? `stage * ${tileLength(shape)} + ` : "";
  const place = (index: string): string => `tile${factor}[${stage}${index}]`;

  // An item is what one thread moves at a time: a run along m or n, or four runs along k.
  const runsPerItem = direction === "outer" ? 1 : 4;
  const items = (width * depth) / (runLength * runsPerItem);
  const turns = Math.ceil(items / threads);
  const next = (turn: number, run: number): string => `next${factor}${turn * runsPerItem + run}`;
  const runs = depth / runLength;

  const fetchItem = (turn: number, item: string): string[] =>
    direction === "outer"
      ? [
          `${next(turn, 0)} = fetch${factor}(${corner} + ${item} % ${quads} * 4, depth + ${item} / ${quads});`,
        ]
      : times(4, (run) => {
          const outer = plus(`${corner} + ${item} / ${runs} * 4`, run);
          return `${next(turn, run)} = fetch${factor}(${outer}, depth + ${item} % ${runs} * ${runLength});`;
        });

  const stashItem = (turn: number, item: string): string[] => {
    if (direction === "outer") return [`${place(item)} = ${reader.quad(next(turn, 0), 0)};`];
    const first = `${item} % ${runs} * ${runStride} + ${item} / ${runs}`;
    return times(runLength / 4, (quad) => {
      const block = `block${factor}${(turn * runLength) / 4 + quad}`;
      const rows = times(4, (run) => reader.quad(next(turn, run), quad));
      return code`
        let ${block} = transpose(mat4x4f(${rows.join(", ")}));
        ${times(4, (step) => `${place(plus(first, (4 * quad + step) * quads))} = ${block}[${step}];`)}`;
    });
  };

  const forEachItem = (statements: (turn: number, item: string) => string[]): string => {
    if (items >= threads) {
      return code`${times(turns, (turn) => statements(turn, turn ? `(thread + ${turn * threads})` : "thread"))}`;
    }
    // Where there are more threads than items, the first take A's and the last take B's.
    return code`
      if (${factor === "A" ? `thread < ${items}` : `thread >= ${threads - items}`}) {
        let item = thread % ${items};
        ${statements(0, "item")}
      }`;
  };

  return {
    declarations: code`
      var<workgroup> tile${factor}: array<vec4f, ${stages * tileLength(shape)}>;
      ${times(turns * runsPerItem, (run) => `var<private> ${next(0, run)}: Run${factor};`)}`,
    fetch: forEachItem(fetchItem),
    stash: forEachItem(stashItem),
    at: (quad) => place(plus(`${lane} + step * ${quads}${skewed}`, quad)),
  };
}
