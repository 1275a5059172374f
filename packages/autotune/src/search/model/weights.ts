import type { Axis } from "../grid.js";

/** Of change, order and alignment. */
const usualWeights = [0.05, 1, 0.3];
const usualAxes = 7;
const usualGuessWeight = 0.5;
const usualNoise = 0.03;
/** Keeps the covariance matrix well conditioned. */
const leastNoise = 0.001;
const learningRate = 0.15;
/** How far a weight's logarithm may be expected to stray from the usual. */
const spread = 1.5;

/** The weights of each axis's traits in turn, then of the prior's guess, and last the noise. */
export class Weights {
  private readonly usual: Float64Array;
  /** Logarithms of the ratios to the usual values, under a normal prior. */
  private readonly offsets: Float64Array;
  private readonly meanSquares: Float64Array;
  private steps = 0;

  constructor(axes: readonly Axis[]) {
    // Having no order, a parameter of text gets the weight of a step in its `change`.
    const perAxis = axes.flatMap(({ isNumeric }) =>
      isNumeric ? usualWeights : usualWeights.with(0, 0.2),
    );
    // The more parameters, the less each can matter, or no two configurations would seem alike.
    const share = Math.min(1, usualAxes / axes.length);
    this.usual = Float64Array.from([
      ...perAxis.map((weight) => weight * share),
      usualGuessWeight,
      usualNoise,
    ]);
    this.offsets = new Float64Array(this.usual.length);
    this.meanSquares = new Float64Array(this.usual.length);
  }

  current(): Float64Array {
    const weights = this.usual.map(
      (usual, index) => usual * Math.exp(this.offsets[index] as number),
    );
    return weights.with(-1, Math.max(weights.at(-1) as number, leastNoise));
  }

  /** One RMSProp step, given the slope of the log likelihood along each weight's logarithm. */
  ascend(slopes: Float64Array): void {
    const warmUp = 1 - 0.9 ** ++this.steps;
    this.offsets.forEach((offset, index) => {
      const slope = (slopes[index] as number) - offset / spread ** 2;
      const meanSquare = 0.9 * (this.meanSquares[index] as number) + 0.1 * slope * slope;
      this.meanSquares[index] = meanSquare;
      this.offsets[index] =
        offset + (learningRate * slope) / (Math.sqrt(meanSquare / warmUp) + 0.1);
    });
  }
}
