/** What a problem's field can hold. */
export type FieldValue = number | string | boolean;

/**
 * One operation with all its sizes, types and layout. Every problem is a flat record with its
 * defaults filled in, so that predicates and launch sizes can be expressions over its fields.
 */
export type Problem = { readonly op: string } & { readonly [field: string]: FieldValue };

/** How an element is stored. `tf32` is stored as f32, and multiplied with a 10-bit fraction. */
export type ElementType =
  | "f16"
  | "bf16"
  | "tf32"
  | "f32"
  | "f64"
  | "c32"
  | "c64"
  | "f8"
  | "bf8"
  | "i8"
  | "u8"
  | "i32"
  | "i64"
  | "q4"
  | "q8";

/** Whether an operand is used as stored, transposed, or conjugated and transposed. */
export type Transpose = "N" | "T" | "C";

/**
 * C = activation(alpha · op(A) · op(B) + beta · C + bias), column-major as in BLAS: C is m × n.
 * Leading dimensions and strides count elements.
 */
export type GemmProblem = {
  readonly op: "gemm";
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly batch: number;
  /** The type of B, and the default for A and C. */
  readonly type: ElementType;
  /** `q4` and `q8` are block-quantised weights, packed as ONNX's MatMulNBits packs them. */
  readonly typeA: ElementType;
  readonly typeC: ElementType;
  readonly transA: Transpose;
  readonly transB: Transpose;
  readonly lda: number;
  readonly ldb: number;
  readonly ldc: number;
  readonly strideA: number;
  readonly strideB: number;
  readonly strideC: number;
  readonly alpha: number;
  readonly beta: number;
  /** Whether a vector of m elements, of C's type, is added to every column. */
  readonly bias: boolean;
  readonly activation: "none" | "relu" | "gelu";
  /** How many quantised weights share a scale; 0 unless A is block-quantised. */
  readonly blockSize: number;
  /** Whether each block of quantised weights has a zero point of its own. */
  readonly zeroPoints: boolean;
};

/** A batch of unnormalised Fourier transforms, packed tightly, out of place. */
export type FftProblem = {
  readonly op: "fft";
  /** The length along the contiguous axis; for `r2c` and `c2r`, that of the real signal. */
  readonly n: number;
  /** The length along the second axis of a 2-D transform; 1 for a 1-D one. */
  readonly rows: number;
  readonly batch: number;
  readonly kind: "c2c" | "r2c" | "c2r";
  /** `r2c` is always forward and `c2r` always inverse. */
  readonly direction: "forward" | "inverse";
  /** The type of a real value, and of each half of a complex one. */
  readonly type: ElementType;
};

/** The best k along the middle axis of a row-major tensor of shape [rows, n, inner]. */
export type TopkProblem = {
  readonly op: "topk";
  readonly rows: number;
  readonly n: number;
  readonly k: number;
  /** The product of the extents after the axis; 1 when the axis is the last. */
  readonly inner: number;
  readonly type: ElementType;
  readonly largest: boolean;
};
