/**
 * Arrays cut from one buffer that is used again and again. A fit needs hundreds, and with a buffer
 * for each the garbage collector's pauses would be several times as long as a proposal.
 */
export class Arena {
  private buffer = new Float64Array(0);
  private used = 0;

  /** An array of zeros, good until `reset`. */
  take(length: number): Float64Array {
    if (this.used + length > this.buffer.length)
      this.buffer = new Float64Array(2 * (this.used + length));
    this.used += length;
    return this.buffer.subarray(this.used - length, this.used).fill(0);
  }

  /** A copy of the first entries of an array, good until `reset`. */
  copy(source: Float64Array, length: number): Float64Array {
    const copy = this.take(length);
    for (let index = 0; index < length; index++) copy[index] = source[index] as number;
    return copy;
  }

  reset(): void {
    this.used = 0;
  }
}
