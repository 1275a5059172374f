import type { Axis, Cell, Key } from "../grid.js";
import type { Survey } from "../survey.js";
import type { Arena } from "./arena.js";
import { Cholesky, dot } from "./cholesky.js";
import { AxisCovariance, GuessCovariance, geometryOf, traits } from "./covariance.js";
import { fitTrend, type Trend } from "./trend.js";

export interface Observation {
  readonly cell: Cell;
  readonly score: number;
}

export interface Belief {
  readonly mean: number;
  readonly deviation: number;
}

/** How many cells, beyond those observed, a process can be told to expect. */
export const maxExpected = 32;

/** What some observations say of every other cell's score. Its trend and variance are fitted in closed form. */
export class GaussianProcess {
  private readonly axes: readonly AxisCovariance[];
  private readonly guesses: GuessCovariance;
  private readonly factor: Cholesky;
  /** The lower triangle of the observations' covariance, by rows. */
  private readonly covariances: readonly Float64Array[];
  private readonly noise: number;
  private readonly trend: Trend;
  private readonly variance: number;
  private readonly coefficients: Float64Array;
  private readonly scratch: Float64Array;
  private readonly ones: Float64Array;
  private readonly expected = new Set<Key>();
  private count = 0;

  constructor(
    axes: readonly Axis[],
    weights: Float64Array,
    observations: readonly Observation[],
    arena: Arena,
    private readonly survey?: Survey,
  ) {
    const { length } = observations;
    this.axes = axes.map(
      (axis, index) =>
        new AxisCovariance(
          geometryOf(axis),
          weights.subarray(index * traits),
          length + maxExpected,
          arena,
        ),
    );
    this.guesses = new GuessCovariance(weights.at(-2) as number);
    this.factor = new Cholesky(arena);
    this.noise = weights.at(-1) as number;
    this.scratch = arena.take(length + maxExpected);
    this.ones = arena.take(length + maxExpected).fill(1);
    this.covariances = observations.map(({ cell }) => arena.copy(this.add(cell), this.count));

    const scores = Float64Array.from(observations, ({ score }) => score);
    const guesses = Float64Array.from(observations, ({ cell }) => this.guessAt(cell));
    this.trend = fitTrend(this.factor, scores, guesses);
    const residuals = scores.map((score, index) => score - this.trendAt(guesses[index] as number));
    this.coefficients = this.factor.solve(residuals);
    // One imagined observation of variance 1 keeps a few equal scores from meaning certainty.
    this.variance = (dot(this.coefficients, residuals, length) + 1) / (length + 1);
  }

  /** Counts a cell under trial as measured at its mean. The doubt around it falls, so a batch spreads out. */
  expect(cell: Cell): void {
    if (this.expected.size >= maxExpected || this.expected.has(cell.key)) return;
    this.expected.add(cell.key);
    this.add(cell);
  }

  /** In time quadratic in the observations. */
  predict(cell: Cell): Belief {
    const guess = this.guessAt(cell);
    const covariances = this.covariancesWith(cell, guess);
    const mean = this.meanFrom(covariances, guess);
    const explained = this.factor.forward(covariances);
    return { mean, deviation: this.deviationFrom(dot(explained, explained, this.count)) };
  }

  /** In linear time: the same mean, and the deviation as if only the most similar cell were known. */
  estimate(cell: Cell): Belief {
    const guess = this.guessAt(cell);
    const covariances = this.covariancesWith(cell, guess);
    let nearest = 0;
    for (let index = 0; index < this.count; index++) {
      if ((covariances[index] as number) > nearest) nearest = covariances[index] as number;
    }
    return {
      mean: this.meanFrom(covariances, guess),
      deviation: this.deviationFrom(Math.min(nearest * nearest, 0.99)),
    };
  }

  /** The slope of the log likelihood along the logarithm of each weight. Call it before `expect`. */
  slopes(): Float64Array {
    let noiseSlope = 0;
    const pulls = this.factor.inverse();
    pulls.forEach((row, cell) => {
      const coefficient = (this.coefficients[cell] as number) / this.variance;
      const covariances = this.covariances[cell] as Float64Array;
      for (let other = 0; other <= cell; other++) {
        const surprise =
          coefficient * (this.coefficients[other] as number) - (row[other] as number);
        if (other === cell) noiseSlope += (surprise * this.noise) / 2;
        row[other] = -surprise * (covariances[other] as number);
      }
    });
    return Float64Array.from([
      ...this.axes.flatMap((axis) => axis.weightedDistances(pulls)),
      this.guesses.weightedDistance(pulls),
      noiseSlope,
    ]);
  }

  private add(cell: Cell): Float64Array {
    const guess = this.guessAt(cell);
    const row = this.covariancesWith(cell, guess);
    row[this.count++] = 1 + this.noise;
    this.factor.append(row);
    this.axes.forEach((axis, index) => {
      axis.add(cell.indices[index] as number);
    });
    this.guesses.add(guess);
    return row;
  }

  private covariancesWith({ indices }: Cell, guess: number): Float64Array {
    const { scratch, count } = this;
    let product = this.ones;
    // Four axes a pass, which saves most of the loads and stores.
    for (let axis = 0; axis === 0 || axis < indices.length; axis += 4) {
      const first = this.factorsOf(axis, indices);
      const second = this.factorsOf(axis + 1, indices);
      const third = this.factorsOf(axis + 2, indices);
      const fourth = this.factorsOf(axis + 3, indices);
      for (let other = 0; other < count; other++) {
        const left = (first[other] as number) * (second[other] as number);
        const right = (third[other] as number) * (fourth[other] as number);
        scratch[other] = (product[other] as number) * left * right;
      }
      product = scratch;
    }
    if (this.survey) this.guesses.scale(scratch, guess);
    return scratch;
  }

  private factorsOf(axis: number, indices: readonly number[]): Float64Array {
    return axis < indices.length
      ? (this.axes[axis] as AxisCovariance).factorsOf(indices[axis] as number)
      : this.ones;
  }

  private guessAt(cell: Cell): number {
    return this.survey?.score(cell) ?? 0;
  }

  private trendAt(guess: number): number {
    return this.trend.level + this.trend.trust * guess;
  }

  private meanFrom(covariances: Float64Array, guess: number): number {
    return this.trendAt(guess) + dot(covariances, this.coefficients, this.coefficients.length);
  }

  private deviationFrom(explained: number): number {
    return Math.sqrt(Math.max(1 - explained, 1e-6) * this.variance);
  }
}
