/** One feature of every cell, binned. */
export interface Column {
  readonly position: number;
  readonly bins: Uint8Array;
  readonly binCount: number;
}

/** Columns are tallied four at a time, as their additions do not wait for each other. */
export type Quartet = readonly [Column, Column, Column, Column];

/** The columns that one tree may ask about. */
export interface Questions {
  /** Those that are the same throughout a situation. */
  readonly ofKey: readonly Quartet[];
  readonly ofChoice: readonly Quartet[];
}

/** Some cells, each with a weight, and a residual that is already multiplied by it. */
export interface Residuals {
  readonly cells: Int32Array;
  readonly residuals: Float64Array;
  readonly weights: Float64Array;
}

function newResiduals(size: number): Residuals {
  return {
    cells: new Int32Array(size),
    residuals: new Float64Array(size),
    weights: new Float64Array(size),
  };
}

/** Adds the first `size` residuals to four columns' bins, which start at `atA`; gives their end. */
function tally(
  [a, b, c, d]: Quartet,
  { cells, residuals, weights }: Residuals,
  size: number,
  histogram: Float64Array,
  atA: number,
): number {
  const atB = atA + 2 * a.binCount;
  const atC = atB + 2 * b.binCount;
  const atD = atC + 2 * c.binCount;
  const [binsA, binsB, binsC, binsD] = [a.bins, b.bins, c.bins, d.bins];
  for (let at = 0; at < size; at++) {
    const cell = cells[at] as number;
    const residual = residuals[at] as number;
    const weight = weights[at] as number;
    const slotA = atA + 2 * (binsA[cell] as number);
    const slotB = atB + 2 * (binsB[cell] as number);
    const slotC = atC + 2 * (binsC[cell] as number);
    const slotD = atD + 2 * (binsD[cell] as number);
    (histogram[slotA] as number) += residual;
    (histogram[slotA + 1] as number) += weight;
    (histogram[slotB] as number) += residual;
    (histogram[slotB + 1] as number) += weight;
    (histogram[slotC] as number) += residual;
    (histogram[slotC + 1] as number) += weight;
    (histogram[slotD] as number) += residual;
    (histogram[slotD + 1] as number) += weight;
  }
  return atD + 2 * d.binCount;
}

/** Sums residuals by bin. A histogram holds a residual and a weight for each bin of each column. */
export class Tallier {
  private readonly single: Residuals;
  /** The cells of one situation as one, which is all that the key's columns need. */
  private readonly merged: Residuals;

  constructor(
    /** The situation of each cell. */
    private readonly owners: Int32Array,
    /** For each cell; the caller keeps the residuals up to date. */
    private readonly byCell: Omit<Residuals, "cells">,
  ) {
    this.single = newResiduals(owners.length);
    this.merged = newResiduals(owners.length);
  }

  /** Fills a histogram with some cells, which must be in order. The key's columns come first. */
  fill(histogram: Float64Array, cells: Int32Array, { ofKey, ofChoice }: Questions): void {
    const runCount = this.gather(cells);
    histogram.fill(0);
    let offset = 0;
    for (const quartet of ofKey) offset = tally(quartet, this.merged, runCount, histogram, offset);
    for (const quartet of ofChoice) {
      offset = tally(quartet, this.single, cells.length, histogram, offset);
    }
  }

  private gather(cells: Int32Array): number {
    const { owners, byCell, single, merged } = this;
    single.cells.set(cells);
    let run = -1;
    let owner = -1;
    for (let at = 0; at < cells.length; at++) {
      const cell = cells[at] as number;
      const residual = byCell.residuals[cell] as number;
      const weight = byCell.weights[cell] as number;
      single.residuals[at] = residual;
      single.weights[at] = weight;
      if (owners[cell] === owner) {
        (merged.residuals[run] as number) += residual;
        (merged.weights[run] as number) += weight;
      } else {
        owner = owners[cell] as number;
        merged.cells[++run] = cell;
        merged.residuals[run] = residual;
        merged.weights[run] = weight;
      }
    }
    return run + 1;
  }
}
