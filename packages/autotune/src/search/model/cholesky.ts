import type { Arena } from "./arena.js";

/** Most of the model's time is spent here. Four sums at once keep the processor from waiting on one. */
export function dot(a: Float64Array, b: Float64Array, to: number, from = 0): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let index = from;
  for (; index + 3 < to; index += 4) {
    first += (a[index] as number) * (b[index] as number);
    second += (a[index + 1] as number) * (b[index + 1] as number);
    third += (a[index + 2] as number) * (b[index + 2] as number);
    fourth += (a[index + 3] as number) * (b[index + 3] as number);
  }
  for (; index < to; index++) first += (a[index] as number) * (b[index] as number);
  return first + second + third + fourth;
}

/** The factor L of a positive definite K = L Lᵀ, which grows a row at a time. */
export class Cholesky {
  private readonly rows: Float64Array[] = [];

  constructor(private readonly arena: Arena) {}

  /** Adds a row and column to K, given as its entries up to and including the diagonal. */
  append(entries: Float64Array): void {
    const last = this.rows.length;
    const row = this.forward(this.arena.copy(entries, last + 1));
    row[last] = Math.sqrt((row[last] as number) - dot(row, row, last));
    this.rows.push(row);
  }

  /** Overwrites x with L⁻¹ x. Entries before `from` must be zero. */
  forward(x: Float64Array, from = 0): Float64Array {
    for (let index = from; index < this.rows.length; index++) {
      const row = this.rows[index] as Float64Array;
      x[index] = ((x[index] as number) - dot(row, x, index, from)) / (row[index] as number);
    }
    return x;
  }

  /** K⁻¹ x. */
  solve(x: Float64Array): Float64Array {
    const result = this.forward(this.arena.copy(x, x.length));
    for (let index = this.rows.length - 1; index >= 0; index--) {
      const row = this.rows[index] as Float64Array;
      const solved = (result[index] as number) / (row[index] as number);
      result[index] = solved;
      for (let earlier = 0; earlier < index; earlier++) {
        result[earlier] = (result[earlier] as number) - solved * (row[earlier] as number);
      }
    }
    return result;
  }

  /** The lower triangle of K⁻¹, by rows. */
  inverse(): Float64Array[] {
    const size = this.rows.length;
    const columns = this.rows.map((_, index) =>
      this.forward(this.arena.take(size).fill(1, index, index + 1), index),
    );
    return columns.map((column, row) => {
      const entries = this.arena.take(row + 1);
      for (let other = 0; other <= row; other++)
        entries[other] = dot(column, columns[other] as Float64Array, size, row);
      return entries;
    });
  }
}
