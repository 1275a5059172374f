/**
 * Operations that rescale each row by two statistics of its own. The centre is the row's maximum,
 * its mean or zero. The spread is the sum of a term for each element's deviation from the centre.
 * Each result then follows from the element's deviation and a factor that the spread gives.
 */
import type { Schema } from "@kernelpick/problem-key";
import type { Tolerance } from "../../check.js";
import type { Configuration } from "../../kernel.js";
import type { Random } from "../../random.js";
import type { Value } from "../../toolkit/portable/value.js";

/** What may be fused around the rescaling. Each flag adds the operand of its name. */
export type Fusions = {
  readonly residual?: boolean;
  readonly scale?: boolean;
  readonly bias?: boolean;
  readonly sum?: boolean;
};

export type RowType = "f32" | "f16" | "bf16";

export type RowProblem = Fusions & {
  readonly op: string;
  readonly rows: number;
  readonly n: number;
  readonly type: RowType;
};

/** What a formula may use besides arithmetic, as the kernel at hand spells it. */
export interface Scope {
  exp(x: Value): Value;
  log(x: Value): Value;
  /** One of the problem's sizes or scalars, as a float. */
  field(name: string): Value;
}

/** The arithmetic of one row. */
export interface RowFormulas {
  readonly centre: "maximum" | "mean" | "zero";
  term(deviation: Value, scope: Scope): Value;
  /** The spread of `count` elements about another centre, which lies `shift` below their own. */
  recentred(part: { spread: Value; count: Value; shift: Value }, scope: Scope): Value;
  factor(spread: Value, scope: Scope): Value;
  /** Without one, the result is the term times the factor, and a kernel may keep the terms. */
  result?(deviation: Value, factor: Value): Value;
}

/** Rows that expose one kind of fault. */
export interface RowKind {
  readonly name: string;
  /** The element at a position of a row. */
  draw(random: Random, position: number): number;
  /** What f32 arithmetic may cost on such rows, before the result is rounded to its type. */
  readonly tolerance: Tolerance;
}

/** All that tells one such operation from another. */
export interface RowOperation<Subject extends RowProblem> {
  readonly schema: Schema<Subject>;
  /** `flags` holds the problem's type and flags. */
  formulas(flags: Configuration): RowFormulas;
  /** One row in float64, before any scale and bias. */
  reference(row: Float64Array, problem: Subject): Float64Array;
  /** The first is realistic, since it is timed. */
  rowKinds(problem: Subject): readonly RowKind[];
}
