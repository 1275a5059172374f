// How alike two configurations' scores are expected to be: a product over the parameters of
// exp(-distance), where two values of one parameter are apart in three weighted ways.
//   change     they differ at all, since a kernel's time is seldom smooth
//   order      the square of how far apart they stand among the sorted values
//   alignment  one is a power of two and the other is not, which hardware tends to notice
// The weights are learnt from the results, which finds the parameters that matter. A prior's guess
// counts as one more parameter.
import type { Axis } from "../grid.js";
import type { Arena } from "./arena.js";

export const traits = 3;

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
    private readonly arena: Arena,
  ) {}

  add(index: number): void {
    this.indices.push(index);
    this.positions.push(this.geometry.position(index));
    this.alignments.push(this.geometry.alignment(index));
  }

  /** This axis's factor between the value at `index` and each listed cell. */
  factorsOf(index: number): Float64Array {
    this.factors[index] ??= { values: this.arena.take(this.capacity), filled: 0 };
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
      const index = indices[cell] as number;
      const position = positions[cell] as number;
      const aligned = alignments[cell] as number;
      // No branches: whether two values are equal is as good as random.
      for (let other = 0; other < cell; other++) {
        const pull = row[other] as number;
        const apart = position - (positions[other] as number);
        change += pull * (-(index ^ (indices[other] as number)) >>> 31);
        order += pull * apart * apart;
        alignment += pull * (aligned ^ (alignments[other] as number));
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

/**
 * The prior's part in the covariance. Cells that it tells apart tend to differ here too, even if
 * the other way round: its cliffs mark a change in how the kernel runs.
 */
export class GuessCovariance {
  private readonly guesses: number[] = [];

  constructor(private readonly weight: number) {}

  add(guess: number): void {
    this.guesses.push(guess);
  }

  /** Multiplies the covariances of a cell with each listed cell by this part. */
  scale(covariances: Float64Array, guess: number): void {
    const { guesses, weight } = this;
    for (let other = 0; other < guesses.length; other++) {
      const apart = guess - (guesses[other] as number);
      covariances[other] = (covariances[other] as number) / (1 + weight * apart * apart);
    }
  }

  /** As {@link AxisCovariance.weightedDistances}, for the one weight. */
  weightedDistance(pulls: readonly Float64Array[]): number {
    const { guesses, weight } = this;
    let sum = 0;
    for (let cell = 0; cell < pulls.length; cell++) {
      const row = pulls[cell] as Float64Array;
      for (let other = 0; other < cell; other++) {
        const apart = (guesses[cell] as number) - (guesses[other] as number);
        sum += (row[other] as number) * (1 - 1 / (1 + weight * apart * apart));
      }
    }
    return sum;
  }
}
