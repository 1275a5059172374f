import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { ParallelAxis } from "../../family.js";
import { operandsOf } from "./eight-bit/operands.js";
import { layoutOfA, layoutOfB } from "./operands.js";

/** Whole register tiles, and whole cache lines of C. */
const [granuleM, granuleN] = [16, 4];

/** Each part reads the whole of one factor, which is best the smaller. */
export function gemmAxes(problem: GemmProblem): ParallelAxis<GemmProblem>[] {
  // Only CUDA takes such scales and weights, and it runs a problem whole.
  if ((problem.scales ?? "none") !== "none" || problem.weightLayout === "packed") return [];
  const { m, n, batch, ldc, strideA, strideB, strideC } = problem;
  const axis = (
    size: "m" | "n" | "batch",
    granule: number,
    strides: Readonly<Record<string, number>>,
  ): ParallelAxis<GemmProblem> => ({
    extent: problem[size],
    granule,
    slice: (start, count) => ({
      problem: { ...problem, [size]: count },
      offsets: Object.fromEntries(Object.entries(strides).map(([name, by]) => [name, start * by])),
    }),
  });
  const alongM = axis("m", granuleM, {
    ...stridesOfRows(problem),
    c: isGated(problem.activation) ? 1 / 2 : 1,
  });
  const alongN = axis("n", granuleN, { b: layoutOfB(problem).outer.stride, c: ldc });
  const alongBatch = batch > 1 ? [axis("batch", 1, { a: strideA, b: strideB, c: strideC })] : [];
  return [...alongBatch, ...(m >= n ? [alongM, alongN] : [alongN, alongM])];
}

/** A bias, and quantised weights with their tables, lie tightly, row after row. */
function stridesOfRows(problem: GemmProblem): Record<string, number> {
  const ofB = ["b", "zeroPointB", "scaleB"];
  const tight = operandsOf({ ...problem, m: 1 }).filter(({ name }) => !ofB.includes(name));
  const strides = Object.fromEntries(tight.map(({ name, length }) => [name, length]));
  return problem.blockSize > 0 ? strides : { ...strides, a: layoutOfA(problem).outer.stride };
}
