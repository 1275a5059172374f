/**
 * A Gaussian process over how far a family's estimates are off, as the logarithm of a time over its
 * estimate. Like kernels are off alike on like problems, and it knows where its evidence is thin.
 */
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { Arena } from "../search/model/arena.js";
import { Cholesky, dot } from "../search/model/cholesky.js";
import { alike, areTiledAlike, squaredOctaves } from "./likeness.js";

/** One kernel on one problem, each as a point. */
export interface Pairing {
  readonly place: Float64Array;
  readonly traits: Float64Array;
}

export interface Observation extends Pairing {
  /** The logarithm of its estimate over the untuned choice's. */
  readonly claim: number;
  readonly error: number;
}

/** A kernel's error less its rival's. */
export interface Forecast {
  readonly mean: number;
  /** This takes far longer than the mean. */
  deviation(): number;
}

/**
 * The variances of the parts of an error, fitted to timings of CUDA and WebGPU kernels. Each falls by
 * a factor of e over its reach, which is a squared distance in octaves.
 */
const parts = {
  far: { reach: 100, all: 0.03, variant: 0.002, kernel: 0.004 },
  near: { reach: 7, kernel: 0.004 },
  close: { reach: 0.12, kernel: 0.001 },
  /** A vendor's library above all is quick or slow for as long as its tiles stay the same. */
  tiled: { variant: 0.001 },
  /** The clock may drift between two problems, while one problem's kernels are timed in turns. */
  own: { all: 0.003, kernel: 0.002, claim: 0.03 },
  noise: 0.0002,
};
/** Estimates exaggerate, but at least this share of a difference between two is believed. */
const leastTrust = 0.6;
/** The variances count as much as this many observations, when those set their scale. */
const priorWeight = 30;

/** What the errors on two problems have in common: for all kernels, for a variant, and for one kernel. */
type Shared = Readonly<Record<"all" | "variant" | "kernel", number>>;

function sharedBy(first: Float64Array, second: Float64Array): Shared {
  const { far, near, close, tiled, own } = parts;
  const squared = squaredOctaves(first, second);
  const carried = Math.exp(-squared / far.reach);
  const kernel =
    far.kernel * carried +
    near.kernel * Math.exp(-squared / near.reach) +
    close.kernel * Math.exp(-squared / close.reach) +
    (first === second ? own.kernel : 0);
  return {
    all: far.all * carried + (first === second ? own.all : 0),
    variant: far.variant * carried + (areTiledAlike(first, second) ? tiled.variant : 0),
    kernel,
  };
}

function covariance({ all, variant, kernel }: Shared, likeness: number): number {
  return likeness > 0 ? all + variant + kernel * likeness : all;
}

/** What some observations, few enough to be solved together, say of other pairings. */
export class EstimateErrors {
  /** The share of a difference between two estimates that shows in the times. */
  readonly trust: number;
  readonly #observations: readonly Observation[];
  /** The observations' problems, and which of them each has. */
  readonly #places: readonly Float64Array[];
  readonly #positions: readonly number[];
  readonly #likenesses = new Map<Float64Array, Float64Array>();
  readonly #factor = new Cholesky(new Arena());
  readonly #weights: Float64Array;
  /** How much more erratic these errors are than the variances say. */
  readonly #scale: number;

  constructor(observations: readonly Observation[]) {
    const { length } = observations;
    this.trust = trustIn(observations);
    this.#observations = observations;
    this.#places = [...new Set(observations.map(({ place }) => place))];
    this.#positions = observations.map(({ place }) => this.#places.indexOf(place));
    for (const [index, { place, traits, claim }] of observations.entries()) {
      const row = this.#covariances(traits, this.#sharedWith([place]));
      (row[index] as number) += parts.noise + parts.own.claim * claim ** 2;
      this.#factor.append(row);
    }
    const errors = Float64Array.from(observations, (of) => of.error + (1 - this.trust) * of.claim);
    const mean = errors.reduce((sum, error) => sum + error / length, 0);
    const centred = errors.map((error) => error - mean);
    this.#weights = this.#factor.solve(centred);
    this.#scale = (dot(centred, this.#weights, length) + priorWeight) / (length + priorWeight);
  }

  /** Forecasts a kernel's error less its rival's, on one of the rivals' problems taken at random. */
  against(rivals: readonly Pairing[]): (traits: Float64Array) => Forecast {
    const { length } = this.#observations;
    const shared = this.#sharedWith(rivals.map(({ place }) => place));
    const each = rivals.map((of) => this.#covariances(of.traits, this.#sharedWith([of.place])));
    const theirs = this.#weights.map((_, at) => meanOf(each, (row) => row[at] as number));
    return (traits) => {
      const difference = this.#covariances(traits, shared);
      for (let at = 0; at < length; at++) (difference[at] as number) -= theirs[at] as number;
      const deviation = (): number => {
        const prior = meanOf(rivals, ({ place, traits: other }) => {
          const own = sharedBy(place, place);
          return 2 * (covariance(own, 1) - covariance(own, alike(traits, other)));
        });
        const explained = this.#factor.forward(difference.slice());
        return Math.sqrt(this.#scale * Math.max(0, prior - dot(explained, explained, length)));
      };
      return { mean: dot(difference, this.#weights, length), deviation };
    };
  }

  /** What each observed problem has in common with some others, on average. */
  #sharedWith(places: readonly Float64Array[]): Shared[] {
    return this.#places.map((observed) => {
      const each = places.map((place) => sharedBy(place, observed));
      const part = (name: keyof Shared): number => meanOf(each, (shared) => shared[name]);
      return { all: part("all"), variant: part("variant"), kernel: part("kernel") };
    });
  }

  #covariances(traits: Float64Array, shared: readonly Shared[]): Float64Array {
    const likenesses =
      this.#likenesses.get(traits) ??
      new Float64Array(this.#observations.map((of) => alike(traits, of.traits)));
    this.#likenesses.set(traits, likenesses);
    const row = likenesses.slice();
    for (let at = 0; at < row.length; at++) {
      row[at] = covariance(shared[this.#positions[at] as number] as Shared, row[at] as number);
    }
    return row;
  }
}

/** The slope of times over estimates, among the kernels of each problem. */
function trustIn(observations: readonly Observation[]): number {
  let [products, squares] = [0, 0];
  for (const own of groupBy(observations, ({ place }) => place).values()) {
    const mean = meanOf(own, ({ claim }) => claim);
    for (const { claim, error } of own) {
      products += (claim - mean) * error;
      squares += (claim - mean) ** 2;
    }
  }
  return Math.min(1, Math.max(leastTrust, 1 + products / (squares || 1)));
}

function meanOf<Item>(items: readonly Item[], read: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + read(item), 0) / items.length;
}
