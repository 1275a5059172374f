import type { Problem } from "@kernelpick/problem-key";
import { type Distance, type Position, positionalDistance } from "./distance.js";

/** What doubling a field costs, and what each factor of two in its alignment costs. */
interface Weights {
  readonly scale: number;
  readonly alignment: number;
}

const size: Weights = { scale: 1, alignment: 0.1 };
// Tight leading dimensions and strides follow the sizes, which must not be counted twice.
const leadingDimension: Weights = { scale: 0.1, alignment: 0.1 };
const slight: Weights = { scale: 0.01, alignment: 0 };

const gemmWeights: ReadonlyMap<string, Weights> = new Map([
  ["batch", { scale: 1, alignment: 0 }],
  ["lda", leadingDimension],
  ["ldb", leadingDimension],
  ["ldc", leadingDimension],
  ["strideA", slight],
  ["strideB", slight],
  ["strideC", slight],
  ["alpha", slight],
  ["beta", { scale: 0.25, alignment: 0 }],
]);

/** log2 from 1 upwards, continued through 0 so that empty and negative values have a place. */
function magnitude(value: number): number {
  const absolute = Math.abs(value);
  return Math.sign(value) * (absolute < 1 ? absolute : 1 + Math.log2(absolute));
}

/** How many of 2, 4 and 8 divide a value. No vector load needs more. */
function alignment(value: number): number {
  return Number(value % 2 === 0) + Number(value % 4 === 0) + Number(value % 8 === 0);
}

function locate(problem: Problem): Position {
  let kind = problem.op;
  const labels: string[] = [];
  const coordinates: number[] = [];
  for (const field of Object.keys(problem).sort()) {
    const value = problem[field];
    kind += `,${field}:${typeof value}`;
    if (typeof value === "number") {
      const weights = (problem.op === "gemm" && gemmWeights.get(field)) || size;
      coordinates.push(weights.scale * magnitude(value));
      if (weights.alignment > 0) coordinates.push(weights.alignment * alignment(value));
    } else {
      labels.push(String(value));
    }
  }
  return { kind, labels, coordinates };
}

/**
 * The default distance, for problems of any operation. Doubling a size costs 1, each factor of two
 * in its alignment (up to 8) 0.1, and another type, layout or flag 2. Problems of different
 * operations, or with different fields, are infinitely far apart. It knows no device, so keep a
 * cache for each.
 */
export const problemDistance: Distance<Problem> = positionalDistance(locate);
