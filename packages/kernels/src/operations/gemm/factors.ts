/**
 * Inputs for checking a GEMM of any size against a reference that the host can afford. The rows of
 * op(A), the columns of op(B) and the batches are each dealt into a few classes. Those of a class
 * hold the same random numbers, so C has only one distinct sum for each combination of classes.
 */
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { Axis, Pattern } from "../../check.js";
import { dealClasses, drawValues, type Random } from "../../random.js";
import { packedPatterns } from "../pack/reference.js";
import { blockSide } from "./eight-bit/scales.js";
import { type FactorLayout, layoutOfA, lengthOf, quantisedRow, type Span } from "./operands.js";

/** The positions along one axis, dealt into classes. */
export interface Classes {
  readonly count: number;
  readonly of: Uint32Array;
}

/**
 * The classes of a problem's rows, columns and batches. Blocks of rows that share their scales have
 * classes too, and the rows of one class all lie in blocks of one class.
 */
export type Deal = Readonly<Record<"rows" | "rowBlocks" | "columns" | "batches", Classes>>;

/** A or B: its buffers' contents, and where a class finds its k numbers in `values`. */
export interface Factor {
  readonly buffers: Readonly<Record<string, Pattern>>;
  readonly values: Float64Array;
  readonly steps: Readonly<Record<keyof FactorLayout, number>>;
}

/** The multiply-adds that one reference may take. */
const referenceBudget = 2e7;
const classLimits = { least: 5, most: 61, batches: 5, rowBlocks: 4 };

export function deal(problem: GemmProblem, b: FactorLayout, random: Random): Deal {
  const { m, n, k, batch } = problem;
  const [overlapsA, overlapsB] = [overlaps(layoutOfA(problem)), overlaps(b)];
  const batches = overlapsA || overlapsB ? batch : Math.min(batch, classLimits.batches);
  const pairs = referenceBudget / Math.max(1, k * batches);
  const limited = (extent: number, affordable: number): number =>
    Math.min(extent, classLimits.most, Math.max(classLimits.least, Math.floor(affordable)));
  const columns = overlapsB ? n : limited(n, Math.sqrt(pairs));
  const blocks = problem.scales === "block" ? Math.ceil(m / blockSide) : 0;
  const rowBlocks = classesOf(
    blocks,
    overlapsA ? blocks : Math.min(blocks, classLimits.rowBlocks),
    random,
  );
  const affordable = Math.min(classLimits.most, pairs / Math.max(1, columns));
  const count = overlapsA ? m : limited(m, affordable / Math.max(1, rowBlocks.count));
  const rows =
    isGated(problem.activation) || problem.weightLayout === "packed"
      ? inPairs(classesOf(Math.ceil(m / 2), Math.ceil(count / 2), random), m)
      : classesOf(m, count, random);
  return {
    rows: blocks > 0 && !overlapsA ? inBlocks(rows, rowBlocks) : rows,
    rowBlocks,
    columns: classesOf(n, columns, random),
    batches: classesOf(batch, batches, random),
  };
}

export function classesOf(extent: number, count: number, random: Random): Classes {
  const own = count === extent && new Uint32Array(extent).map((_, position) => position);
  return { count, of: own || dealClasses(extent, count, random) };
}

/** Gated or packed rows go in pairs, each class of which becomes two of rows. */
function inPairs({ count, of }: Classes, length: number): Classes {
  const classOf = (_: unknown, row: number): number => 2 * (of[row >> 1] as number) + (row & 1);
  return { count: 2 * count, of: Uint32Array.from({ length }, classOf) };
}

/** Each class of rows becomes one for each class of the blocks that they lie in. */
function inBlocks({ count, of }: Classes, blocks: Classes): Classes {
  const classOf = (own: number, row: number): number =>
    (blocks.of[Math.floor(row / blockSide)] as number) * count + own;
  return { count: blocks.count * count, of: of.map(classOf) };
}

/** The classes of C's rows, given those of op(A)'s. */
export function resultClasses({ activation }: GemmProblem, rows: Classes): Classes {
  return isGated(activation) ? pairsOf(rows) : rows;
}

function pairsOf({ count, of }: Classes): Classes {
  return { count: count / 2, of: of.filter((_, row) => row % 2 === 0).map((index) => index / 2) };
}

/** Whether two batches share some elements but not all, so that their rows cannot be dealt. */
function overlaps(layout: FactorLayout): boolean {
  const spans: Span[] = Object.values(layout)
    .filter(({ extent, stride }) => extent > 1 && stride > 0)
    .sort((first, second) => first.stride - second.stride);
  return spans.some(({ stride }, index) => stride < lengthOf(spans.slice(0, index)));
}

/** An axis whose classes start `step` apart in the values. */
export function dealtAxis(span: Span, classes: Classes, step: number): Axis {
  return { ...span, offsets: classes.of.map((index) => index * step) };
}

/**
 * Each class reads a window of one sequence, so even a deep factor takes about k numbers. Windows
 * start `spacing` apart: where A's spans all of B's classes, every pair has its own lag.
 */
export function denseFactor(
  name: string,
  layout: FactorLayout,
  classes: { readonly outer: Classes; readonly batches: Classes; readonly spacing: number },
  draw: () => number,
): Factor {
  const { outer, depth, batch } = layout;
  if (overlaps(layout)) {
    const values = drawValues(lengthOf([outer, depth, batch]), draw);
    const steps = { outer: outer.stride, depth: depth.stride, batch: batch.stride };
    return { buffers: { [name]: { values } }, values, steps };
  }
  const shared = batch.stride === 0;
  const batchStep = (classes.outer.count + 1) * classes.spacing;
  const values = drawValues(depth.extent + classes.batches.count * batchStep, draw);
  const axes = [dealtAxis(outer, classes.outer, classes.spacing), { ...depth, offsets: 1 }].sort(
    (first, second) => first.stride - second.stride,
  );
  if (!shared || batch.extent === 0) axes.push(dealtAxis(batch, classes.batches, batchStep));
  return {
    buffers: { [name]: { values, axes } },
    values,
    steps: { outer: classes.spacing, depth: 1, batch: shared ? 0 : batchStep },
  };
}

/** Block-quantised weights with their scales and zero points, and the numbers that they stand for. */
export function quantisedFactor(
  problem: GemmProblem,
  rows: Classes,
  random: Random,
  drawScale: () => number,
): Factor {
  const { m, k, typeA, blockSize } = problem;
  const [number, middle] = typeA === "q4" ? [nibble, 8] : [byte, 128];
  const row = quantisedRow(problem);
  const drawByte = (): number => Math.floor(256 * random());
  const table = (length: number, draw: () => number): Pattern => ({
    values: drawValues(rows.count * length, draw),
    axes: [
      { extent: length, stride: 1, offsets: 1 },
      dealtAxis({ extent: m, stride: length }, rows, length),
    ],
  });
  const a = table(row.a, drawByte);
  const scales = table(row.scales, drawScale);
  const zeroPoints = problem.zeroPoints ? table(row.zeroPoints, drawByte) : undefined;
  const values = new Float64Array(rows.count * k).map((_, position) => {
    const [index, depth] = [Math.floor(position / k), position % k];
    const block = Math.floor(depth / blockSize);
    const zero = zeroPoints ? number(zeroPoints, index * row.zeroPoints, block) : middle;
    const scale = scales.values[index * row.scales + block] as number;
    return (number(a, index * row.a, depth) - zero) * scale;
  });
  const buffers = { a, scales, ...(zeroPoints && { zeroPoints }) };
  const isPacked = problem.weightLayout === "packed";
  return {
    buffers: isPacked ? packedPatterns(problem, buffers, rows.count, pairsOf(rows).of) : buffers,
    values,
    steps: { outer: k, depth: 1, batch: 0 },
  };
}

function byte({ values }: Pattern, start: number, index: number): number {
  return values[start + index] as number;
}

function nibble({ values }: Pattern, start: number, index: number): number {
  return ((values[start + (index >> 1)] as number) >> (4 * (index & 1))) & 15;
}
