/** Scales for checking a product, which follow the classes that its rows and columns are dealt into. */
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Pattern } from "../../../check.js";
import { drawValues } from "../../../random.js";
import { type Classes, type Deal, dealtAxis, type Factor } from "../factors.js";
import { blockSide, isPerMatrix, type Scales, scalesOf } from "./scales.js";

/** One factor's scales: their buffer, if any, and the scale of a class of lines and of batches at a depth. */
export interface DrawnScales {
  readonly buffers: Readonly<Record<string, Pattern>>;
  at(line: number, batch: number, depth: number): number;
}

const unscaled: DrawnScales = { buffers: {}, at: () => 1 };
const single: Classes = { count: 1, of: Uint32Array.of(0) };

export function drawScales(
  problem: GemmProblem,
  dealt: Deal,
  draw: () => number,
): [DrawnScales, DrawnScales] {
  const batches = isPerMatrix(problem) ? dealt.batches : single;

  function drawFor({ operand, per }: Scales, factor: "A" | "B"): DrawnScales {
    const lines = factor === "A" ? dealt.rows : dealt.columns;
    const inSquares = per === "block" && factor === "A";
    // A group is the lines that share their scales.
    const groups = per === "tensor" ? single : inSquares ? dealt.rowBlocks : lines;
    const groupOf = new Uint32Array(lines.count);
    for (const [line, own] of lines.of.entries()) {
      groupOf[own] = groups.of[inSquares ? Math.floor(line / blockSide) : line] ?? 0;
    }
    const [across, along] = [
      groups.of.length,
      per === "block" ? Math.ceil(problem.k / blockSide) : 1,
    ];
    const values = drawValues(batches.count * groups.count * along, draw);
    const axes = [
      dealtAxis({ extent: across, stride: inSquares ? along : 1 }, groups, along),
      { extent: along, stride: inSquares ? 1 : across, offsets: 1 },
      dealtAxis(
        { extent: batches.of.length, stride: across * along },
        batches,
        groups.count * along,
      ),
    ].sort((first, second) => first.stride - second.stride);
    const at = (line: number, batch: number, depth: number): number => {
      const group = (batch % batches.count) * groups.count + (groupOf[line] as number);
      return values[
        group * along + (per === "block" ? Math.floor(depth / blockSide) : 0)
      ] as number;
    };
    return { buffers: { [operand]: { values, axes } }, at };
  }

  const scales = scalesOf(problem);
  return scales ? [drawFor(scales[0], "A"), drawFor(scales[1], "B")] : [unscaled, unscaled];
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
        scaled[next++] =
          (values[start + depth * steps.depth] as number) * scales.at(line, batch, depth);
      }
    }
  }
  return {
    buffers: { ...buffers, ...scales.buffers },
    values: scaled,
    steps: { outer: k, depth: 1, batch: lines * k },
  };
}
