import { isBlockQuantised, isComplex, typeSpellings } from "./element-type.js";
import { essentialsOf } from "./essentials.js";
import { FieldReader, type Fields, type Spellings, spellings } from "./fields.js";
import {
  extent,
  isInterleaved,
  isStacked,
  layoutOf,
  leadingField,
  type MatrixLayout,
  type MatrixShape,
  type OperandName,
  resize,
  shapeOf,
  strideField,
  tightLeading,
} from "./matrix-layout.js";
import type { Operation } from "./operation.js";
import type { ElementType, FieldValue, GemmProblem, Transpose } from "./problem.js";
import { ProblemError } from "./problem-error.js";

const names = spellings(
  ...["m", "n", "k", "type", "typeA", "typeB", "typeC", "transA", "transB", "batch", "order"],
  ...["lda", "ldb", "ldc", "strideA", "strideB", "strideC", "alpha", "beta"],
  ...["bias", "activation", "blockSize", "zeroPoints"],
);
const operandNames = ["A", "B", "C"] as const;
const activations = spellings("none", "relu", "gelu");
const orders: Spellings<string> = new Map([...spellings("column", "row"), ["col", "column"]]);
const transposes: Spellings<Transpose> = new Map<string, Transpose>([
  ...spellings("N", "T", "C"),
  ...["false", "no", "0"].map((spelling) => [spelling, "N"] as const),
  ...["true", "yes", "1"].map((spelling) => [spelling, "T"] as const),
]);

/**
 * A GEMM in its canonical form. Only `m`, `n` and `k` are required. With `order: "row"` the fields
 * describe row-major matrices, and the result is the column-major problem on the same memory.
 */
export function gemm(fields: Fields): GemmProblem {
  const read = new FieldReader("gemm", names, fields);
  // A row-major C is a column-major Cᵀ = op(B)ᵀ · op(A)ᵀ, so the operands change places.
  const rowMajor = read.choice("order", orders, "column") === "row";
  const [a, b] = rowMajor ? (["B", "A"] as const) : (["A", "B"] as const);
  const typeA = readType(read, "A", a);
  const type = readType(read, "B", b);
  const shape = {
    m: read.size(rowMajor ? "n" : "m", 0),
    n: read.size(rowMajor ? "m" : "n", 0),
    k: read.size("k", 0),
    batch: read.size("batch", 0, 1),
    transA: readTranspose(read, a, typeA),
    transB: readTranspose(read, b, type),
  };
  const layoutA = readLayout(read, a, shapeOf(shape, "A"));
  const layoutB = readLayout(read, b, shapeOf(shape, "B"));
  const layoutC = readLayout(read, "C", shapeOf(shape, "C"));
  if (!isStacked(layoutC) && !isInterleaved(layoutC)) {
    const least = extent(layoutC, layoutC.leading);
    throw new ProblemError(
      `strideC=${layoutC.stride} makes the batch's results overlap; use at least ${least}`,
    );
  }
  return {
    op: "gemm",
    m: shape.m,
    n: shape.n,
    k: shape.k,
    batch: shape.batch,
    type,
    typeA: withPrecisionOf(type, typeA),
    typeC: withPrecisionOf(type, readType(read, "C", "C")),
    transA: shape.transA,
    transB: shape.transB,
    lda: layoutA.leading,
    ldb: layoutB.leading,
    ldc: layoutC.leading,
    strideA: layoutA.stride,
    strideB: layoutB.stride,
    strideC: layoutC.stride,
    alpha: read.number("alpha", 1),
    beta: read.number("beta", 0),
    bias: read.flag("bias", false),
    activation: read.choice("activation", activations, "none"),
    ...readQuantisation(read, typeA),
  };
}

/** `role` is the operand's place in the canonical problem, and `name` what the caller calls it. */
function readType(read: FieldReader, role: OperandName, name: OperandName): ElementType {
  const type = read.choice(`type${name}`, typeSpellings, read.choice("type", typeSpellings, "f32"));
  if (role === "A" || !isBlockQuantised(type)) return type;
  throw new ProblemError(
    `only the weights can be ${type}: write typeA=${type}, or typeB=${type} with order=row`,
  );
}

/** TF32 is stored as f32, so beside it the two names mean the same. */
function withPrecisionOf(type: ElementType, operandType: ElementType): ElementType {
  return type === "tf32" && operandType === "f32" ? type : operandType;
}

function readTranspose(read: FieldReader, name: OperandName, type: ElementType): Transpose {
  const packed = isBlockQuantised(type);
  const transpose = read.choice(`trans${name}`, transposes, packed ? "T" : "N");
  if (packed && transpose === "N") {
    throw new ProblemError(`${type} weights are packed along k, so trans${name} must be T, not N`);
  }
  return transpose === "C" && !isComplex(type) ? "T" : transpose;
}

/** A distance that is never stepped over is made tight: callers record anything there. */
function readLayout(read: FieldReader, name: OperandName, shape: MatrixShape): MatrixLayout {
  const { rows, columns, batch } = shape;
  const tight = tightLeading(shape);
  const givenLeading = read.size(leadingField[name], 0, tight);
  const leading = columns <= 1 || rows === 0 ? tight : givenLeading;
  if (leading < rows) {
    throw new ProblemError(
      `${leadingField[name]}=${leading} is less than the ${rows} contiguous elements of ${name}`,
    );
  }
  const givenStride = read.wholeNumber(strideField[name], 0, leading * columns);
  return { rows, columns, batch, leading, stride: batch <= 1 ? leading * columns : givenStride };
}

function readQuantisation(
  read: FieldReader,
  weightType: ElementType,
): Pick<GemmProblem, "blockSize" | "zeroPoints"> {
  const packed = isBlockQuantised(weightType);
  const blockSize = read.size("blockSize", 0, packed ? 32 : 0);
  const zeroPoints = read.flag("zeroPoints", false);
  if (!packed && (blockSize !== 0 || zeroPoints)) {
    throw new ProblemError(`blockSize and zeroPoints need q4 or q8 weights, not ${weightType}`);
  }
  if (packed && (blockSize < 16 || !Number.isInteger(Math.log2(blockSize)))) {
    throw new ProblemError(`blockSize must be a power of two of at least 16, not ${blockSize}`);
  }
  return { blockSize, zeroPoints };
}

function change(problem: GemmProblem, changes: Fields): GemmProblem {
  const fields: Record<string, FieldValue | undefined> = { ...essentialsOf(problem), ...changes };
  // A new order reads the same numbers in another way, so there is no padding to carry over.
  if (changes.order !== undefined) return gemm(fields);
  if (changes.typeA !== undefined) {
    const typeA = typeSpellings.get(String(changes.typeA).toLowerCase());
    if (typeA && !isBlockQuantised(typeA)) {
      fields.blockSize = changes.blockSize;
      fields.zeroPoints = changes.zeroPoints;
    }
  }
  for (const name of operandNames) {
    fields[leadingField[name]] = undefined;
    fields[strideField[name]] = undefined;
  }
  const tight = gemm(fields);
  for (const name of operandNames) {
    const { leading, stride } = resize(layoutOf(problem, name), shapeOf(tight, name));
    const givenLeading = changes[leadingField[name]];
    fields[leadingField[name]] = givenLeading ?? leading;
    const strideFollows = givenLeading !== undefined && isStacked(layoutOf(problem, name));
    fields[strideField[name]] = changes[strideField[name]] ?? (strideFollows ? undefined : stride);
  }
  return gemm(fields);
}

export const gemmOperation: Operation<GemmProblem> = {
  names,
  make: gemm,
  change,
  flops: ({ m, n, k, batch, type }: GemmProblem): number =>
    (isComplex(type) ? 8 : 2) * m * n * k * batch,
};
