// The variants' tuned parameters, which their estimates read too.

export type Blocking = {
  /** The register tile: this many vectors of rows, by this many columns. */
  readonly vectors: number;
  readonly columns: number;
  /** A's block, which should fit the second-level cache. */
  readonly blockM: number;
  readonly blockK: number;
};

export type Streaming = {
  readonly columns: number;
  /** How many of A's stored columns are read side by side. */
  readonly streams: number;
};
