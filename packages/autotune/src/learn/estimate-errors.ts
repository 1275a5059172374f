/**
 * A Gaussian process over how far a family's estimates are off, as the logarithm of a time over its
 * estimate. Like kernels are off alike on like problems, and it knows where its evidence is thin.
 */
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";
import { Arena } from "../search/model/arena.js";
import { Cholesky, dot } from "../search/model/cholesky.js";

/** One kernel on one problem. */
export interface Pairing {
  readonly problem: Problem;
  readonly kernel: SelectorKernel;
}

export interface Observation extends Pairing {
  readonly error: number;
}

export interface Forecast {
  readonly mean: number;
  readonly deviation: number;
}

/** The variance of each part of an error: what carries to nearby problems, and what does not. */
const variances = {
  everywhere: { kernel: 0.002 },
  nearby: { all: 0.01, variant: 0.005, kernel: 0.006 },
  own: { all: 0.002, variant: 0.001, kernel: 0.0012 },
  noise: 0.0008,
};
/** Likeness falls by a factor of e over this squared distance in octaves, or so many parameters. */
const reach = { squaredOctaves: 8, parameters: 2.5 };
/** What another type or layout adds to the squared distance. */
const otherKind = 1;
/** The variances count as much as this many observations, when those set their scale. */
const priorWeight = 8;

/** How alike two problems or two kernels are, from 0 to 1. */
export class Likeness {
  readonly ofProblems: (first: Problem, second: Problem) => number;
  readonly ofKernels: (first: SelectorKernel, second: SelectorKernel) => number =
    remembering(kernelLikeness);

  constructor(sizes: readonly string[]) {
    this.ofProblems = remembering((first: Problem, second: Problem) => {
      let squared = 0;
      for (const size of sizes) {
        squared += Math.log2((Number(first[size]) || 1) / (Number(second[size]) || 1)) ** 2;
      }
      for (const field in first) {
        if (typeof first[field] !== "number" && first[field] !== second[field])
          squared += otherKind;
      }
      return Math.exp(-squared / reach.squaredOctaves);
    });
  }
}

function kernelLikeness(first: SelectorKernel, second: SelectorKernel): number {
  if (first.variant !== second.variant) return 0;
  let distance = 0;
  for (const [name, value] of Object.entries(first.parameters ?? {})) {
    const other = second.parameters?.[name];
    if (value === other) continue;
    const octaves = typeof value === "number" ? Math.abs(Math.log2(value / Number(other))) : 1;
    distance += octaves < 2 / 3 ? 1.5 * octaves : 1;
  }
  return Math.exp(-distance / reach.parameters);
}

function remembering<Item extends object>(
  measure: (first: Item, second: Item) => number,
): (first: Item, second: Item) => number {
  const known = new WeakMap<Item, Map<Item, number>>();
  return (first, second) => {
    const row = known.get(first) ?? (known.set(first, new Map()).get(first) as Map<Item, number>);
    return row.get(second) ?? (row.set(second, measure(first, second)).get(second) as number);
  };
}

/** What some observations, few enough to be solved together, say of other pairings. */
export class EstimateErrors {
  readonly #observations: readonly Observation[];
  readonly #likeness: Likeness;
  readonly #factor = new Cholesky(new Arena());
  readonly #whitened: Float64Array;
  /** How much more erratic these errors are than the variances say. */
  readonly #scale: number;

  constructor(observations: readonly Observation[], likeness: Likeness) {
    this.#observations = observations;
    this.#likeness = likeness;
    const { length } = observations;
    const row = new Float64Array(length);
    for (const [index, observation] of observations.entries()) {
      for (let other = 0; other <= index; other++) {
        row[other] = this.#covariance(observation, observations[other] as Observation);
      }
      (row[index] as number) += variances.noise;
      this.#factor.append(row);
    }
    const mean = observations.reduce((sum, { error }) => sum + error / length, 0);
    this.#whitened = this.#factor.forward(Float64Array.from(observations, (of) => of.error - mean));
    const squares = dot(this.#whitened, this.#whitened, length);
    this.#scale = (squares + priorWeight) / (length + priorWeight);
  }

  /** A kernel's error less its rival's, on one of their problems taken at random. */
  against(kernel: SelectorKernel, rivals: readonly Pairing[]): Forecast {
    const { length } = this.#observations;
    const shared = new Float64Array(length);
    let prior = 0;
    for (const rival of rivals) {
      const own = { problem: rival.problem, kernel };
      prior += 2 * (this.#covariance(own, own) - this.#covariance(own, rival));
      for (let at = 0; at < length; at++) {
        const observation = this.#observations[at] as Observation;
        (shared[at] as number) +=
          (this.#covariance(own, observation) - this.#covariance(rival, observation)) /
          rivals.length;
      }
    }
    this.#factor.forward(shared);
    const variance = Math.max(0, prior / rivals.length - dot(shared, shared, length));
    return {
      mean: dot(shared, this.#whitened, length),
      deviation: Math.sqrt(this.#scale * variance),
    };
  }

  #covariance(first: Pairing, second: Pairing): number {
    const { everywhere, nearby, own } = variances;
    const near = this.#likeness.ofProblems(first.problem, second.problem);
    const alike = this.#likeness.ofKernels(first.kernel, second.kernel);
    const akin = Number(alike > 0);
    const carried = near * (nearby.all + nearby.variant * akin + nearby.kernel * alike);
    const isSame = first.problem === second.problem;
    const kept = isSame ? own.all + own.variant * akin + own.kernel * alike : 0;
    return everywhere.kernel * alike + carried + kept;
  }
}
