import type { DataType } from "./data-type.js";
import type { Extent } from "./extent/expression.js";

/** A piece of a node's arithmetic, of a kind that libraries have kernels for. */
export type Work = ProductWork | FourierWork | SelectionWork;

/** One side of a matrix product. */
export interface Operand {
  /** For block-quantised weights, the type that they expand to. */
  readonly dtype: DataType | undefined;
  /** Whether it is stored transposed. */
  readonly transposed?: boolean;
  /** Whether one matrix serves the whole batch. */
  readonly shared?: boolean;
  /** Present for block-quantised integer weights. */
  readonly blocks?: {
    /** Bits per weight. */
    readonly bits: number;
    /** Weights per scale. */
    readonly size: number;
    /** Whether each block has a zero point. */
    readonly zeroPoints: boolean;
  };
}

/** A batch of row-major products, each [rows, depth] times [depth, columns]. */
export interface ProductWork {
  /** Tells the kinds apart. */
  readonly kind: "product";
  /** Rows of the result. */
  readonly rows: Extent;
  /** Columns of the result. */
  readonly columns: Extent;
  /** The length of each sum. */
  readonly depth: Extent;
  /** Independent products. The default is 1. */
  readonly batch?: Extent;
  /** Times that it runs in turn, as over a recurrent cell's steps. The default is 1. */
  readonly repeats?: Extent;
  /** The left operand. */
  readonly left: Operand;
  /** The right operand, which is the weights where there are any. */
  readonly right: Operand;
  /** The default is the left operand's type. */
  readonly resultType?: DataType;
  /** Scales the product. The default is 1. */
  readonly alpha?: number;
  /** Scales a matrix that is added. The default is 0. */
  readonly beta?: number;
  /** Whether one row is added to every row. */
  readonly bias?: boolean;
  /** How the node differs from the plain product, as a convolution does. */
  readonly note?: string;
  /** Set when the operands' format is more than these fields can describe. */
  readonly opaque?: boolean;
}

/** A batch of Fourier transforms. */
export interface FourierWork {
  /** Tells the kinds apart. */
  readonly kind: "fourier";
  /** The signal's length. */
  readonly length: Extent;
  /** How many signals. */
  readonly batch: Extent;
  /** Whether the signal is real and its spectrum one-sided. */
  readonly real: boolean;
  /** Whether it goes from spectrum to signal. */
  readonly inverse: boolean;
  /** The type of a real number. */
  readonly dtype: DataType | undefined;
  /** How the node differs from packed transforms. */
  readonly note?: string;
}

/** The best k along the middle axis of [rows, length, inner]. */
export interface SelectionWork {
  /** Tells the kinds apart. */
  readonly kind: "selection";
  /** The product of the extents before the axis. */
  readonly rows: Extent;
  /** The extent of the axis. */
  readonly length: Extent;
  /** The product of the extents after the axis. */
  readonly inner: Extent;
  /** How many are kept. */
  readonly k: Extent;
  /** Whether the best are the largest. */
  readonly largest: boolean;
  /** The type of the values. */
  readonly dtype: DataType | undefined;
}
