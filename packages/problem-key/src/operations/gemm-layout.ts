/** The stored size of a batch of column-major matrices. */
export interface MatrixShape {
  readonly rows: number;
  readonly columns: number;
  readonly batch: number;
}

/** A batch of matrices, with the distances between its columns and between its matrices. */
export interface MatrixLayout extends MatrixShape {
  readonly leading: number;
  readonly stride: number;
}

export type OperandName = "A" | "B" | "C";
type GemmShape = Record<"m" | "n" | "k" | "batch", number> &
  Record<"transA" | "transB" | "activation", string>;
type GemmLayout = GemmShape &
  Record<`ld${Lowercase<OperandName>}` | `stride${OperandName}`, number>;

export const operandNames = ["A", "B", "C"] as const;
export const leadingField = { A: "lda", B: "ldb", C: "ldc" } as const;
export const strideField = { A: "strideA", B: "strideB", C: "strideC" } as const;

/** @internal The activations that make one row of C from two, each with the function that its gate passes. */
export const gates = { swiglu: "silu", geglu: "gelu", gegluTanh: "geluTanh" } as const;

/** @internal Whether a GEMM's activation is a gated pair, such as `swiglu`, so that C has m / 2 rows. */
export function isGated(activation: string): activation is keyof typeof gates {
  return activation in gates;
}

/** @internal A GEMM's m, or half of it where its activation is a gated pair. */
export function rowsOfC({ m, activation }: GemmShape): number {
  return isGated(activation) ? m / 2 : m;
}

export function shapeOf(problem: GemmShape, of: OperandName): MatrixShape {
  const { m, n, k, batch, transA, transB } = problem;
  if (of === "C") return { rows: rowsOfC(problem), columns: n, batch };
  if (of === "A")
    return transA === "N" ? { rows: m, columns: k, batch } : { rows: k, columns: m, batch };
  return transB === "N" ? { rows: k, columns: n, batch } : { rows: n, columns: k, batch };
}

export function layoutOf(problem: GemmLayout, of: OperandName): MatrixLayout {
  const { rows, columns, batch } = shapeOf(problem, of);
  return {
    rows,
    columns,
    batch,
    leading: problem[leadingField[of]],
    stride: problem[strideField[of]],
  };
}

/** BLAS asks for a leading dimension of at least 1, even of an empty matrix. */
function tightLeading({ rows }: MatrixShape): number {
  return Math.max(1, rows);
}

/** The elements from a matrix's first to its last. */
export function extent({ rows, columns }: MatrixShape, leading: number): number {
  return rows === 0 || columns === 0 ? 0 : (columns - 1) * leading + rows;
}

/** Each matrix ends before the next begins. */
export function isStacked(layout: MatrixLayout): boolean {
  return layout.stride >= extent(layout, layout.leading);
}

/** The matrices lie side by side within each column, as the heads of attention do. */
export function isInterleaved({ rows, batch, leading, stride }: MatrixLayout): boolean {
  return stride >= rows && leading >= (batch - 1) * stride + rows;
}

/** The same kind of layout, with the same padding, for another shape. */
export function resize(old: MatrixLayout, shape: MatrixShape): { leading: number; stride: number } {
  const rows = tightLeading(shape);
  if (!isStacked(old) && isInterleaved(old)) {
    const stride = rows + old.stride - old.rows;
    const spare = old.leading - ((old.batch - 1) * old.stride + old.rows);
    return { leading: Math.max(0, shape.batch - 1) * stride + rows + spare, stride };
  }
  const leading = shape.columns <= 1 ? rows : rows + old.leading - tightLeading(old);
  // What is left are inputs that are shared or that overlap, and they go on doing so.
  if (!isStacked(old)) return { leading, stride: old.stride };
  const padding = old.stride - old.leading * old.columns;
  return { leading, stride: Math.max(extent(shape, leading), leading * shape.columns + padding) };
}
