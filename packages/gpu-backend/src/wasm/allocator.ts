interface Span {
  start: number;
  end: number;
}

/** Hands out the lowest free addresses that fit, and joins neighbours as they come back. */
export class Allocator {
  /** In address order. No two touch. */
  readonly #free: Span[];

  constructor(start: number, end: number) {
    this.#free = [{ start, end }];
  }

  /** The address of `bytes` free bytes, or nothing if no span is long enough. */
  take(bytes: number): number | undefined {
    const index = this.#free.findIndex(({ start, end }) => end - start >= bytes);
    const span = this.#free[index];
    if (!span) return undefined;
    span.start += bytes;
    if (span.start === span.end) this.#free.splice(index, 1);
    return span.start - bytes;
  }

  release(address: number, bytes: number): void {
    const index = this.#free.findLastIndex(({ start }) => start < address) + 1;
    const before = this.#free[index - 1];
    const after = this.#free[index];
    const span = { start: address, end: address + bytes };
    if (after?.start === span.end) {
      span.end = after.end;
      this.#free.splice(index, 1);
    }
    if (before?.end === span.start) before.end = span.end;
    else this.#free.splice(index, 0, span);
  }
}
