/** Scales for checking a product, which follow the classes that its rows and columns are dealt into. */
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Axis, Pattern } from "../../../check.js";
import { drawValues } from "../../../random.js";
import { type Classes, type Deal, dealtAxis, type Factor } from "../factors.js";
import { blockSide, type Scales, scalesOf } from "./scales.js";

/** One factor's scales: their buffer, if any, and the scale of a class at a depth. */
export interface DrawnScales {
  readonly buffers: Readonly<Record<string, Pattern>>;
  at(index: number, depth: number): number;
}

const unscaled: DrawnScales = { buffers: {}, at: () => 1 };

export function drawScales(
  problem: GemmProblem,
  { rows, columns, rowBlocks }: Deal,
  draw: () => number,
): [DrawnScales, DrawnScales] {
  const blocks = Math.ceil(problem.k / blockSide);
  const along = ({ of }: Classes, stride: number): { extent: number; stride: number } => ({
    extent: of.length,
    stride,
  });
  const table = (
    operand: string,
    length: number,
    axes?: Axis[],
  ): [Float64Array, DrawnScales["buffers"]] => {
    const values = drawValues(length, draw);
    return [values, { [operand]: { values, axes } }];
  };

  function drawFor({ operand, per }: Scales, lines: Classes): DrawnScales {
    if (per !== "block") {
      const axes = per === "row" ? [dealtAxis(along(lines, 1), lines, 1)] : undefined;
      const [values, buffers] = table(operand, axes ? lines.count : 1, axes);
      return { buffers, at: (index) => values[axes ? index : 0] as number };
    }
    // A's scales lie along k, and B's along n.
    const [owners, lineStride, blockStride] =
      lines === rows ? [rowBlocks, blocks, 1] : [columns, 1, problem.n];
    const axes = [
      dealtAxis(along(owners, lineStride), owners, blocks),
      { extent: blocks, stride: blockStride, offsets: 1 },
    ];
    const [values, buffers] = table(
      operand,
      owners.count * blocks,
      lines === rows ? axes.reverse() : axes,
    );
    const ownerOf = (index: number): number => Math.floor((index * owners.count) / lines.count);
    return {
      buffers,
      at: (index, depth) =>
        values[ownerOf(index) * blocks + Math.floor(depth / blockSide)] as number,
    };
  }

  const scales = scalesOf(problem);
  return scales ? [drawFor(scales[0], rows), drawFor(scales[1], columns)] : [unscaled, unscaled];
}

/** The numbers that a factor stands for, in each of its classes of `lines` and `batches`. */
export function scaledFactor(
  { buffers, values, steps }: Factor,
  scales: DrawnScales,
  { k, lines, batches }: Readonly<Record<"k" | "lines" | "batches", number>>,
): Factor {
  const scaled = new Float64Array(batches * lines * k);
  let next = 0;
  for (let batch = 0; batch < batches; batch++) {
    for (let line = 0; line < lines; line++) {
      const start = batch * steps.batch + line * steps.outer;
      for (let depth = 0; depth < k; depth++) {
        scaled[next++] = (values[start + depth * steps.depth] as number) * scales.at(line, depth);
      }
    }
  }
  return {
    buffers: { ...buffers, ...scales.buffers },
    values: scaled,
    steps: { outer: k, depth: 1, batch: lines * k },
  };
}
