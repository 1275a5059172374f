import type { DeviceBuffer } from "@kernelpick/gpu-backend";
import type { FieldValue, GemmProblem } from "@kernelpick/problem-key";

/**
 * A typed array of an operand's type. f16 and bf16 come as their bits in a `Uint16Array`, and f16
 * may also be a `Float16Array`. f8 comes as its bits in a `Uint8Array`.
 */
export type NumberArray = ArrayBufferView & ArrayLike<number> & Iterable<number>;

/** Where elements live: a `GPUBuffer` on a `GPUDevice`, a `DeviceBuffer` on any other, or an array. */
export type Memory = GPUBuffer | DeviceBuffer | NumberArray;

/** An operand that starts part of the way into its memory. */
export interface Slice {
  /** The memory. */
  readonly data: Memory;
  /** Any number of elements to skip; of bytes for 4-bit weights and their zero points. */
  readonly offset?: number;
}

/** An input or an output of a call. */
export type Operand = Memory | Slice;

/** What every call may have. */
export interface Call {
  /**
   * The caller's command encoder or compute pass, on a `GPUDevice`. It holds the work by the time
   * the call returns. Without one, the work is submitted at once.
   */
  readonly encoder?: GPUCommandEncoder | GPUComputePassEncoder;
}

/** A call of any operation: the fields of its problem, and its operands by the family's names. */
export interface AnyCall extends Call {
  readonly [fieldOrOperand: string]: FieldValue | Operand | Call["encoder"];
}

/** C = activation(alpha · op(A) · op(B) + beta · C + bias). Distances count elements. */
export interface ProductCall extends Call {
  /** The rows of op(A) and of C. */
  readonly m: number;
  /** The columns of op(B) and of C. */
  readonly n: number;
  /** The length of each sum. */
  readonly k: number;
  /** The left factor. */
  readonly a: Operand;
  /** The right factor. */
  readonly b: Operand;
  /** The result. If it is left out, a new array is made. */
  readonly c?: Operand;
  /** The factors' type; f32 by default. Sums are f32, f64 for f64, or i32 for integers. */
  readonly type?: "f32" | "f16" | "bf16" | "tf32" | "f64" | "f8" | "i8" | "u8";
  /** The type of C and of the bias; by default the factors'. */
  readonly typeC?: "f32" | "f16" | "bf16" | "f64" | "i32";
  /** Whether A is stored transposed. */
  readonly transA?: boolean | "N" | "T";
  /** Whether B is stored transposed. */
  readonly transB?: boolean | "N" | "T";
  /** From one stored row of A to the next in `matmul`, and from one column to the next in `gemm`. */
  readonly lda?: number;
  /** The same for B. */
  readonly ldb?: number;
  /** The same for C. */
  readonly ldc?: number;
  /** How many products to compute; 1 by default. */
  readonly batch?: number;
  /** From one A of the batch to the next. With 0, all share one. */
  readonly strideA?: number;
  /** The same for B. */
  readonly strideB?: number;
  /** From one C of the batch to the next. */
  readonly strideC?: number;
  /** 1 by default. */
  readonly alpha?: number;
  /** With 0, the default, C is not read. */
  readonly beta?: number;
  /** n values added to every row in `matmul`; m values added to every column in `gemm`. */
  readonly bias?: Operand;
  /**
   * Applied last. `gelu` is the exact form. `swiglu`, `geglu` and `gegluTanh` take the product's
   * outputs in pairs, a gate and then what it multiplies, so C has half as many.
   */
  readonly activation?: GemmProblem["activation"];
  /** How many quantised weights share a scale; 32 by default. */
  readonly blockSize?: number;
  /** A scale for each block of quantised weights, of the activations' type. */
  readonly scales?: Operand;
  /** A zero point for each block, as wide as a weight. Without them, it is 8, or 128 for 8 bits. */
  readonly zeroPoints?: Operand;
  /** `packed` says that the weights, scales and zero points are the results of the operation `pack`. */
  readonly weightLayout?: GemmProblem["weightLayout"];
}

/** A product of row-major matrices. */
export interface MatmulCall extends ProductCall {
  /** Makes B 4-bit or 8-bit weights, packed as ONNX's MatMulNBits packs them. */
  readonly typeB?: "q4" | "q8";
}

/** A product of column-major matrices, as in BLAS. */
export interface GemmCall extends ProductCall {
  /** Makes A 4-bit or 8-bit weights, packed as ONNX's MatMulNBits packs them. */
  readonly typeA?: "q4" | "q8";
}

/** Unnormalised Fourier transforms. A complex value is two elements, the real part first. */
export interface FftCall extends Call {
  /** The length of a transform; for `r2c` and `c2r`, that of the real signal. */
  readonly n: number;
  /** The transforms' inputs, packed tightly. */
  readonly input: Operand;
  /** May be the input itself. If it is left out, a new array is made. */
  readonly output?: Operand;
  /** The length along the second axis of a 2-D transform. */
  readonly rows?: number;
  /** How many transforms to compute; 1 by default. */
  readonly batch?: number;
  /** `c2c` by default. A real signal's spectrum has ⌊n / 2⌋ + 1 values in each row. */
  readonly kind?: "c2c" | "r2c" | "c2r";
  /** Forward by default, but for `c2r`. */
  readonly direction?: "forward" | "inverse";
  /** f32 by default. */
  readonly type?: "f32" | "f64";
}

/** The best k along the middle axis of a row-major tensor of shape [rows, n, inner], sorted. */
export interface TopkCall extends Call {
  /** How many values compete. */
  readonly n: number;
  /** How many are kept. */
  readonly k: number;
  /** The tensor. */
  readonly input: Operand;
  /** The values kept. If it is left out, a new array is made. */
  readonly values?: Operand;
  /** Their positions, as int32. If it is left out, a new array is made. */
  readonly indices?: Operand;
  /** 1 by default. */
  readonly rows?: number;
  /** 1 by default. */
  readonly inner?: number;
  /** Whether the greatest values are best, as they are by default. */
  readonly largest?: boolean;
  /** f32 by default. */
  readonly type?: "f32" | "f16" | "bf16";
}

/** A call to get ready for. Its operands may be left out, or be `true` to say that one will come. */
export type Rehearsal<Given> = {
  readonly [Field in keyof Given]?: Given[Field] | (Slice extends Given[Field] ? true : never);
};
