import { isBlockQuantised, isComplex, takesScales } from "../element-type.js";
import type { Field } from "../field.js";
import type { Formula } from "../formula.js";
import type { ElementType, Fields, Problem } from "../problem.js";
import { ProblemError } from "../problem-error.js";
import { type Draft, makerOf, type SchemaDefinition } from "../schema.js";
import {
  extent,
  gates,
  isGated,
  isInterleaved,
  isStacked,
  layoutOf,
  leadingField,
  type OperandName,
  operandNames,
  shapeOf,
  strideField,
} from "./gemm-layout.js";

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
  /** `q4` and `q8` are block-quantised weights, which lie as `weightLayout` says. */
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
  /**
   * `gelu` is the exact form, with erf, and `geluTanh` its approximation. `swiglu`, `geglu` and
   * `gegluTanh` are gated pairs: C has m / 2 rows, and its row i is the SiLU or GELU of the product's
   * row 2i, times its row 2i + 1.
   */
  readonly activation: "none" | "relu" | "gelu" | "geluTanh" | "silu" | keyof typeof gates;
  /** How many quantised weights share a scale; 0 unless A is block-quantised. */
  readonly blockSize: number;
  /** Whether each block of quantised weights has a zero point, or each row of 8-bit integers. */
  readonly zeroPoints: boolean;
  /**
   * What shares an f32 scale in 8-bit factors: each whole factor, each row of op(A) and column of
   * op(B), or blocks of 128 × 128 in op(A) and of 128 × 1 in op(B).
   */
  readonly scales?: "none" | "tensor" | "row" | "block";
  /** Block-quantised weights lie in rows, as ONNX's MatMulNBits has them, or as `pack` leaves them. */
  readonly weightLayout?: "rows" | "packed";
};

const type = { role: "type", default: "f32" } as const;
const transpose: Field = {
  role: "flag",
  values: ["N", "T", "C"],
  aliases: { false: "N", no: "N", 0: "N", true: "T", yes: "T", 1: "T" },
  default: "N",
};

const gated = Object.keys(gates);
const resultRows = gated.reduce<Formula>(
  (otherwise, word) => ["if", "activation", word, ["//", "m", 2], otherwise],
  "m",
);

export const gemmDefinition: SchemaDefinition<GemmProblem> = {
  op: "gemm",
  fields: {
    m: { role: "parallel" },
    n: { role: "parallel" },
    k: { role: "reduced" },
    batch: { role: "parallel", outer: true, basic: true, default: 1 },
    type,
    typeA: { role: "type", derived: "type" },
    typeC: { role: "type", derived: "type" },
    transA: transpose,
    transB: transpose,
    lda: { role: "stride", derived: ["max", 1, ["if", "transA", "N", "m", "k"]] },
    ldb: { role: "stride", derived: ["max", 1, ["if", "transB", "N", "k", "n"]] },
    ldc: { role: "stride", derived: ["max", 1, resultRows] },
    strideA: {
      role: "stride",
      outer: true,
      derived: ["*", "lda", ["if", "transA", "N", "k", "m"]],
    },
    strideB: {
      role: "stride",
      outer: true,
      derived: ["*", "ldb", ["if", "transB", "N", "n", "k"]],
    },
    strideC: { role: "stride", outer: true, derived: ["*", "ldc", "n"] },
    alpha: { role: "scalar", default: 1 },
    beta: { role: "scalar", default: 0 },
    bias: { role: "flag", default: false },
    activation: {
      role: "flag",
      basic: false,
      values: ["none", "relu", "gelu", "geluTanh", "silu", ...gated],
      default: "none",
    },
    blockSize: { role: "setting", default: 0 },
    zeroPoints: { role: "flag", default: false },
    scales: {
      role: "flag",
      values: ["none", "tensor", "row", "block"],
      default: "none",
      optional: true,
    },
    weightLayout: { role: "flag", values: ["rows", "packed"], default: "rows", optional: true },
  },
  keyOrder: [
    "m",
    "n",
    "k",
    "type",
    "typeA",
    "typeB",
    "typeC",
    "transA",
    "transB",
    "batch",
    "order",
  ],
  inputs: {
    typeB: type,
    order: { role: "flag", values: ["column", "row"], aliases: { col: "column" } },
  },
  normalise,
  check({ m, beta, activation, typeA, blockSize, zeroPoints, scales }) {
    if (isGated(activation) && (m % 2 || beta)) {
      return `${activation} needs beta=0 and an even m`;
    }
    if (scales !== "none" && !takesScales(typeA)) return `${typeA} takes no scales=${scales}`;
    if (isBlockQuantised(typeA)) {
      const fits = blockSize >= 16 && Math.log2(blockSize) % 1 === 0;
      return !fits && `blockSize must be a power of two of at least 16, not ${blockSize}`;
    }
    const isSet = blockSize !== 0 || (zeroPoints && !/^[iu]8/.test(typeA));
    return isSet && `blockSize and zeroPoints need q4 or q8 weights, not ${typeA}`;
  },
};

const { make, format } = makerOf(gemmDefinition);

/**
 * A GEMM in its canonical form. Only `m`, `n` and `k` are required. With `order: "row"` the fields
 * describe row-major matrices, and the result is the column-major problem on the same memory.
 *
 * @param fields - The sizes, and any other fields that differ from their defaults.
 * @example
 * ```js
 * import { formatProblem, gemm } from "@kernelpick/problem-key";
 *
 * const problem = gemm({ m: 1, n: 768, k: 64, order: "row" });
 * console.log(formatProblem(problem)); // → gemm:m=768,n=1,k=64
 * ```
 */
export function gemm(fields: Fields): GemmProblem {
  return make(fields);
}

/** @internal A GEMM's key, for a bundle that is to carry nothing more of the schemas. */
export const formatGemm: (problem: GemmProblem) => string = format;

/**
 * Whether the problem is a GEMM.
 *
 * @param problem - A problem of any operation.
 * @example
 * ```js
 * import { isGemm, parseProblem } from "@kernelpick/problem-key";
 *
 * const problem = parseProblem("gemm:m=8,n=4,k=2");
 * if (isGemm(problem)) console.log(problem.lda); // → 8
 * ```
 */
export function isGemm(problem: Problem): problem is GemmProblem {
  return problem.op === "gemm";
}

/** A row-major C is a column-major Cᵀ = op(B)ᵀ · op(A)ᵀ, so these fields change places. */
const mirrored = [
  ["m", "n"],
  ["typeA", "typeB"],
  ["transA", "transB"],
  ["lda", "ldb"],
  ["strideA", "strideB"],
] as const;

function normalise(given: Draft, withDefaults: (given: Fields) => GemmProblem): GemmProblem {
  const isRowMajor = given.order === "row";
  if (isRowMajor) for (const [a, b] of mirrored) [given[a], given[b]] = [given[b], given[a]];
  // Messages speak of the operands as the caller does.
  const called = isRowMajor ? ({ A: "B", B: "A", C: "C" } as const) : undefined;
  settleTypes(given, called?.A ?? "A");
  let problem = withDefaults(given);
  // A distance that is never stepped over is made tight: callers record anything there.
  const forget = (distance: string): void => {
    if (given[distance] === undefined) return;
    given[distance] = undefined;
    problem = withDefaults(given);
  };
  for (const name of operandNames) {
    const { rows, columns, batch } = shapeOf(problem, name);
    if (columns <= 1 || rows === 0) forget(leadingField[name]);
    if (batch <= 1) forget(strideField[name]);
    checkLayout(problem, name, called?.[name] ?? name);
  }
  return problem;
}

/** Gives each operand its type, and what follows from that. `weights` is the caller's name for A. */
function settleTypes(given: Draft, weights: OperandName): void {
  const [a, b, c] = [given.typeA, given.typeB, given.typeC].map(
    (own) => own ?? given.type ?? type.default,
  ) as [ElementType, ElementType, ElementType];
  const misplaced = [b, c].find(isBlockQuantised);
  if (misplaced) {
    throw new ProblemError(
      `only the weights can be ${misplaced}: write typeA=${misplaced}, or typeB=${misplaced} with order=row`,
    );
  }
  given.type = b;
  // TF32 is stored as f32, so beside it the two names mean the same.
  given.typeA = b === "tf32" && a === "f32" ? b : a;
  given.typeC = b === "tf32" && c === "f32" ? b : c;
  if (given.transA === "C" && !isComplex(a)) given.transA = "T";
  if (given.transB === "C" && !isComplex(b)) given.transB = "T";
  // Other factors have nothing to pack.
  if (!isBlockQuantised(a)) {
    given.weightLayout = undefined;
    return;
  }
  if (given.transA === "N") {
    throw new ProblemError(`${a} weights lie along k, so trans${weights} must be T, not N`);
  }
  given.transA = "T";
  given.blockSize ??= 32;
}

function checkLayout(problem: GemmProblem, name: OperandName, called: OperandName): void {
  const layout = layoutOf(problem, name);
  const { rows, leading, stride } = layout;
  if (leading < rows) {
    throw new ProblemError(
      `${leadingField[called]}=${leading} is less than the ${rows} contiguous elements of ${called}`,
    );
  }
  if (name === "C" && !isStacked(layout) && !isInterleaved(layout)) {
    throw new ProblemError(
      `strideC=${stride} makes the batch's results overlap; use at least ${extent(layout, leading)}`,
    );
  }
}
