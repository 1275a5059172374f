/** One kernel, which keeps whole transforms on chip and makes one pass over them per radix. */
export interface StockhamPlan {
  readonly kind: "stockham";
  readonly length: number;
  /** In the order of their passes. Their product is the length. */
  readonly radices: readonly number[];
  /** Threads in a group, which share out the butterflies of each pass. */
  readonly workGroupSize: number;
  readonly transformsPerGroup: number;
}

/** A long transform as several trips through memory, each a batch of short transforms. */
export interface SplitPlan {
  readonly kind: "split";
  /** Only a Stockham plan has this, but it may be read of any. */
  readonly radices?: undefined;
  readonly length: number;
  /** In the order they run. The product of their lengths is the length. */
  readonly parts: readonly StockhamPlan[];
}

/** A length with a large prime factor, as a circular convolution with a chirp. */
export interface BluesteinPlan {
  readonly kind: "bluestein";
  /** Only a Stockham plan has this, but it may be read of any. */
  readonly radices?: undefined;
  readonly length: number;
  /** Run forwards and then backwards, at a padded length of at least 2 × length − 2. */
  readonly convolution: StockhamPlan | SplitPlan;
}

/** A plan for a one-dimensional complex transform. */
export type ComplexPlan = StockhamPlan | SplitPlan | BluesteinPlan;

/** A transform from or to a real signal, whose spectrum keeps ⌊length / 2⌋ + 1 bins. */
export interface RealPlan {
  readonly kind: "real";
  /** Only a Stockham plan has this, but it may be read of any. */
  readonly radices?: undefined;
  readonly length: number;
  /** Of half the length where that is even, and of the whole length where it is odd. */
  readonly complex: ComplexPlan;
}

/** A two-dimensional transform: one of every row, and one of every column of the spectrum. */
export interface GridPlan {
  readonly kind: "2d";
  /** Only a Stockham plan has this, but it may be read of any. */
  readonly radices?: undefined;
  /** The length of a row. */
  readonly length: number;
  readonly row: ComplexPlan | RealPlan;
  readonly column: ComplexPlan;
}

/** How to compute a transform in either direction. Plans are plain JSON. */
export type Plan = ComplexPlan | RealPlan | GridPlan;
