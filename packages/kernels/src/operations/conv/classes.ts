/**
 * Inputs for checking a convolution of any size against a reference that the host can afford. The
 * input repeats along its height and width, so two rows of the output are alike where every tap sees
 * the same. Borders thereby get classes of their own. Images, groups and filters are dealt into
 * classes as a GEMM's rows are.
 */
import { type ConvProblem, convOutputSize } from "@kernelpick/problem-key";
import type { Random } from "../../random.js";
import { times } from "../../source-text.js";
import { type Classes, classesOf } from "../gemm/factors.js";
import { productOf } from "./geometry.js";

/** The classes along the height or the width. */
export interface Line {
  readonly input: Classes;
  readonly output: Classes;
  /** For each class of the output, the input's class under each tap, or −1 for a zero. */
  readonly taps: readonly (readonly number[])[];
}

export interface ConvClasses {
  readonly rows: Line;
  readonly columns: Line;
  readonly images: Classes;
  readonly groups: Classes;
  /** Of the filters within one group. */
  readonly filters: Classes;
}

/** Primes, so that no tile or vector spans a whole number of periods. */
const periods = { rows: 11, columns: 13 };
/** The multiply-adds that one reference may take. */
const referenceBudget = 1e7;

export function dealConv(problem: ConvProblem, random: Random): ConvClasses {
  const { batch, groups, height, kernel, stride, dilation, pad, transposed } = problem;
  const [outputHeight, outputWidth] = convOutputSize(problem);
  const rows = lineOf(
    { extent: height, kernel, stride, dilation, pad, transposed },
    outputHeight,
    periods.rows,
  );
  const across = {
    extent: problem.width,
    kernel: problem.kernelWidth,
    stride: problem.strideWidth,
    dilation: problem.dilationWidth,
    pad: problem.padLeft,
    transposed,
  };
  const columns = lineOf(across, outputWidth, periods.columns);
  const images = classesOf(batch, Math.min(batch, 3), random);
  const { m, k } = productOf(problem);
  const affordable =
    referenceBudget / (k * rows.output.count * columns.output.count * Math.max(1, images.count));
  const limited = (extent: number, count: number): Classes =>
    classesOf(extent, Math.min(extent, 61, Math.max(5, Math.floor(count))), random);
  const groupClasses = limited(groups, affordable / Math.min(m, 5));
  return {
    rows,
    columns,
    images,
    groups: groupClasses,
    filters: limited(m, affordable / groupClasses.count),
  };
}

type Window = Pick<ConvProblem, "kernel" | "stride" | "dilation" | "pad" | "transposed"> & {
  readonly extent: number;
};

function lineOf(window: Window, outputs: number, period: number): Line {
  const { extent, kernel, stride, dilation, pad, transposed } = window;
  const numbers = new Map<string, number>();
  const taps: number[][] = [];
  const of = new Uint32Array(outputs).map((_, position) => {
    const seen = times(kernel, (tap) => {
      const at = transposed
        ? (position + pad - tap * dilation) / stride
        : position * stride - pad + tap * dilation;
      return Number.isInteger(at) && at >= 0 && at < extent ? at % period : -1;
    });
    const key = seen.join();
    const number = numbers.get(key) ?? taps.push(seen) - 1;
    numbers.set(key, number);
    return number;
  });
  const input = {
    count: Math.min(extent, period),
    of: new Uint32Array(extent).map((_, at) => at % period),
  };
  return { input, output: { count: taps.length, of }, taps };
}
