// How alike two configurations' scores are expected to be: a product over the parameters of
// exp(-distance), where two values of one parameter are apart in three weighted ways.
//   change     they differ at all, since a kernel's time is seldom smooth
//   order      the square of how far apart they stand among the sorted values
//   alignment  one is a power of two and the other is not, which hardware tends to notice
// The weights are learnt from the results, which finds the parameters that matter.
import type { Axis } from "../grid.js";

export const traits = 3;
const usualWeights = [0.05, 1, 0.15];
const usualAxes = 7;
const usualNoise = 0.03;
/** Keeps the covariance matrix well conditioned. */
const leastNoise = 0.001;
const learningRate = 0.15;
/** How far a weight's logarithm may be expected to stray from the usual. */
const spread = 1.5;

/** Where each value of a parameter stands. Text has neither order nor alignment. */
export interface Geometry {
  position(index: number): number;
  alignment(index: number): number;
}

export function geometryOf({ values, isNumeric }: Axis): Geometry {
  const span = values.length === 2 ? 3 : values.length - 1;
  return {
    position: (index) => (isNumeric ? index / span : 0),
    alignment: (index) =>
      Number(
        isNumeric && (values[index] === 0 || Number.isInteger(Math.log2(values[index] as number))),
      ),
  };
}

/** The weights of each axis's traits in turn, and last the noise. */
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
    this.usual = Float64Array.from([...perAxis.map((weight) => weight * share), usualNoise]);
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

/** One axis's part in the covariance between any cell and a growing list of cells. */
export class AxisCovariance {
  private readonly indices: number[] = [];
  private readonly positions: number[] = [];
  private readonly alignments: number[] = [];
  /** For each value met so far, its factor with each listed cell. */
  private readonly factors: ({ values: Float64Array; filled: number } | undefined)[] = [];

  constructor(
    private readonly geometry: Geometry,
    private readonly weights: Float64Array,
    private readonly capacity: number,
  ) {}

  add(index: number): void {
    this.indices.push(index);
    this.positions.push(this.geometry.position(index));
    this.alignments.push(this.geometry.alignment(index));
  }

  /** This axis's factor between the value at `index` and each listed cell. */
  factorsOf(index: number): Float64Array {
    this.factors[index] ??= { values: new Float64Array(this.capacity), filled: 0 };
    const factors = this.factors[index];
    if (factors.filled < this.indices.length) {
      this.fill(factors.values, factors.filled, index);
      factors.filled = this.indices.length;
    }
    return factors.values;
  }

  /** For each trait, its weighted distance summed over all pairs of listed cells, times their pull. */
  weightedDistances(pulls: readonly Float64Array[]): number[] {
    const { indices, positions, alignments } = this;
    let change = 0;
    let order = 0;
    let alignment = 0;
    for (let cell = 0; cell < pulls.length; cell++) {
      const row = pulls[cell] as Float64Array;
      for (let other = 0; other < cell; other++) {
        if (indices[cell] === indices[other]) continue;
        const pull = row[other] as number;
        const apart = (positions[cell] as number) - (positions[other] as number);
        change += pull;
        order += pull * apart * apart;
        alignment += pull * ((alignments[cell] as number) ^ (alignments[other] as number));
      }
    }
    return [change, order, alignment].map((sum, trait) => sum * (this.weights[trait] as number));
  }

  private fill(factors: Float64Array, from: number, index: number): void {
    const change = this.weights[0] as number;
    const order = this.weights[1] as number;
    const alignment = this.weights[2] as number;
    const position = this.geometry.position(index);
    const aligned = this.geometry.alignment(index);
    for (let other = from; other < this.indices.length; other++) {
      const apart = position - (this.positions[other] as number);
      const distance =
        change + order * apart * apart + (aligned === this.alignments[other] ? 0 : alignment);
      factors[other] = index === this.indices[other] ? 1 : Math.exp(-distance);
    }
  }
}
