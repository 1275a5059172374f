/** The kinds of input that attention is checked on, each chosen to expose some faults. */
import type { AttentionProblem } from "@kernelpick/problem-key";
import { dealClasses, drawValues, type Random } from "../../../random.js";
import { roundTo } from "../../../storage.js";
import { type Layout, layoutOf, maskLayoutOf, type Tensor } from "../operands.js";
import { type Inputs, scaleOf } from "./reference.js";
import type { Table } from "./table.js";

/** The distinct rows along each axis. They are primes, so that no tile's size divides them. */
export const distinct = { token: 251, head: 13, batch: 7 } as const;

const extremeScore = 80;

/** One kind of input. */
export interface Scenario {
  readonly name: string;
  /** The standard deviation of the scores' random part. */
  readonly spread: number;
  /** Scores also run from minus this to plus this along the keys, or the other way. */
  readonly slope: number;
  /** The first sequence's share of the keys. Without one, every sequence has them all. */
  readonly filled?: number;
}

export const scenarios: readonly Scenario[] = [
  { name: "random numbers", spread: 1, slope: 0 },
  // Every key weighs the same and the sums are exact, so a single key too many or too few shows.
  { name: "equal scores", spread: 0, slope: 0, filled: 0.61 },
  // The maximum moves with every tile, and what was summed before must be rescaled.
  { name: "rising scores", spread: 1, slope: extremeScore, filled: 0.99 },
  // A few keys decide each row, and an exponential taken without the maximum overflows.
  { name: "extreme scores", spread: extremeScore / 2.5, slope: 0, filled: 0.17 },
];

/** A bound on the size of nearly all scores. */
export function largestScore({ spread, slope }: Scenario): number {
  return slope + 4 * spread;
}

/** The largest value. One key's share of an even average must not underflow in f16. */
export function largestValue({ keys }: AttentionProblem, { spread }: Scenario): number {
  return spread > 0 ? 1 : 2 ** Math.min(14, Math.ceil(Math.log2(keys + 1)));
}

export function drawInputs(problem: AttentionProblem, scenario: Scenario, random: Random): Inputs {
  const { type, headSize } = problem;
  const scale = scaleOf(problem);
  const { spread, slope } = scenario;
  const uniform = (bound: number): number => bound * (2 * random() - 1);
  const sign = (): number => (random() < 0.5 ? -1 : 1);
  const table = (tensor: Tensor, draw: Draw): Table =>
    drawTable(layoutOf(problem, tensor), random, tensor === "k" && slope > 0, (column, along) =>
      roundTo(type, draw(column, along)),
    );
  // A product of two numbers uniform within ±b has a deviation of b² / 3.
  const bound = Math.sqrt(3 / (scale * Math.sqrt(headSize)));
  const steep = Math.sqrt(slope / scale);
  const carriesSlope = (column: number): boolean => slope > 0 && column === headSize - 1;
  const most = largestValue(problem, scenario);
  return {
    q: table("q", (column) => {
      if (!carriesSlope(column)) return uniform(bound * spread);
      return random() < 0.25 ? -steep : steep;
    }),
    k: table("k", (column, along) =>
      carriesSlope(column) ? steep * (2 * along - 1) : uniform(bound),
    ),
    v: table("v", () => (spread > 0 ? uniform(most) : sign() * most)),
    mask: problem.mask === "none" ? undefined : drawMask(problem, scenario, random),
    lengths: drawLengths(problem, scenario, random),
  };
}

/** `along` runs from 0 at the table's first row to 1 at its last. */
type Draw = (column: number, along: number) => number;

function drawTable(layout: Layout, random: Random, inOrder: boolean, draw: Draw): Table {
  const [tokens, heads, batches] = (["token", "head", "batch"] as const).map((axis) =>
    Math.max(1, Math.min(layout[axis].extent, distinct[axis])),
  ) as [number, number, number];
  const { width, token } = layout;
  const rows = tokens + heads * batches - 1;
  return {
    values: new Float64Array(rows * width).map((_, index) =>
      draw(index % width, Math.floor(index / width) / Math.max(1, rows - 1)),
    ),
    pitch: width,
    token: inOrder
      ? new Uint32Array(token.extent).map((_, index) => (index * tokens) / token.extent)
      : dealClasses(token.extent, tokens, random),
    head: dealClasses(layout.head.extent, heads, random),
    batch: dealClasses(layout.batch.extent, batches, random).map((shift) => shift * heads),
  };
}

/**
 * Each row of the mask is a window on one line, whose first half hides every key. So some rows
 * are wholly hidden, and some begin with hidden tiles, as a sequence padded on the left does.
 */
function drawMask(problem: AttentionProblem, { spread, filled }: Scenario, random: Random): Table {
  const { keys, mask, maskType } = problem;
  const hidden = mask === "boolean" ? 0 : Number.NEGATIVE_INFINITY;
  const shown = (): number =>
    mask === "boolean" ? 1 : roundTo(maskType, Math.min(1, spread) * (4 * random() - 2));
  const layout = maskLayoutOf(problem);
  const axes = ["token", "head", "batch"] as const;
  const padded = axes.find((axis) => layout[axis].extent > 1) ?? "token";
  const shifts = (axis: (typeof axes)[number]): Uint32Array =>
    dealClasses(layout[axis].extent, distinct[axis], random).map((shift, position) => {
      if (axis !== padded) return shift;
      if (filled === undefined) return keys + slack + shift;
      return position % 5 === 1 ? 0 : slack + keys * (1 - filled * random() ** 2);
    });
  const slack = distinct.token + distinct.head + distinct.batch;
  const values = drawValues(2 * (keys + slack), () => (random() < 0.125 ? hidden : shown()));
  return {
    values: values.fill(hidden, 0, keys + slack),
    pitch: 1,
    token: shifts("token"),
    head: shifts("head"),
    batch: shifts("batch"),
  };
}

function drawLengths(problem: AttentionProblem, { filled }: Scenario, random: Random): Uint32Array {
  const { batch, keys } = problem;
  const lengths = new Uint32Array(batch).fill(keys);
  if (!problem.lengths || filled === undefined) return lengths;
  const edges = [filled * keys, 0, keys, Math.min(1, keys)];
  return lengths.map((_, sequence) => edges[sequence] ?? random() * (keys + 1));
}
