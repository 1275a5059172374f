/** Problems and kernels as points, so that thousands of pairs can be compared quickly. */
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";

/** Likeness falls by a factor of e over so many differing parameters. */
const parameterReach = 5;
/** Two values of a parameter that are this many octaves apart differ as much as any. */
const fullOctaves = 2 / 3;
const tileSize = 64;

/** Tells how far apart one operation's problems are, and how alike its kernels. */
export class Likeness {
  readonly #sizes: readonly string[];
  /** Each value that is no positive number stands for one that is far from all others. */
  readonly #codes = new Map<unknown, number>();
  readonly #points = new WeakMap<object, Float64Array>();

  constructor(sizes: readonly string[]) {
    this.#sizes = sizes;
  }

  /** Its sizes in octaves, a code for its numbers of tiles, and one for all its types and flags. */
  placeOf(problem: Problem): Float64Array {
    return this.#remembered(problem, () => [
      ...this.#sizes.map((size) => Math.log2(Number(problem[size]) || 1)),
      this.#codeOf(this.#sizes.map((size) => Math.ceil(Number(problem[size]) / tileSize)).join()),
      this.#codeOf(
        Object.values(problem)
          .filter((value) => typeof value !== "number")
          .join(),
      ),
    ]);
  }

  /** A code for its variant, and then its parameters in octaves. */
  traitsOf(kernel: SelectorKernel): Float64Array {
    const { variant, parameters = {} } = kernel;
    const names = (): string[] => Object.keys(parameters).sort();
    return this.#remembered(kernel, () => [
      this.#codeOf([variant, ...names()].join()),
      ...names().map((name) => {
        const value = parameters[name];
        return typeof value === "number" && value > 0 ? Math.log2(value) : this.#codeOf(value);
      }),
    ]);
  }

  #codeOf(value: unknown): number {
    if (!this.#codes.has(value)) this.#codes.set(value, -1000 - this.#codes.size);
    return this.#codes.get(value) as number;
  }

  #remembered(item: object, make: () => number[]): Float64Array {
    if (!this.#points.has(item)) this.#points.set(item, Float64Array.from(make()));
    return this.#points.get(item) as Float64Array;
  }
}

/** The squared distance in octaves between two places. Another type or layout adds one. */
export function squaredOctaves(first: Float64Array, second: Float64Array): number {
  const last = first.length - 1;
  let sum = Number(first[last] !== second[last]);
  for (let axis = 0; axis < last - 1; axis++) {
    sum += ((first[axis] as number) - (second[axis] as number)) ** 2;
  }
  return sum;
}

/** Whether two places take as many tiles of a usual size, along every axis. */
export function areTiledAlike(first: Float64Array, second: Float64Array): boolean {
  return first[first.length - 2] === second[second.length - 2];
}

/** How alike two kernels' traits are: 1 for the same, and 0 for different variants. */
export function alike(first: Float64Array, second: Float64Array): number {
  if (first[0] !== second[0]) return 0;
  let distance = 0;
  for (let at = 1; at < first.length; at++) {
    distance += Math.min(1, Math.abs((first[at] as number) - (second[at] as number)) / fullOctaves);
  }
  return Math.exp(-distance / parameterReach);
}
