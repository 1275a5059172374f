import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";

/** Whole numbers are told from reals for C's sake, and words are an enumeration there. */
export type ValueType = "integer" | "real" | "boolean" | "word";

/** Lines of source, indented relative to the first. */
export type Lines = readonly string[];

/**
 * What the languages spell differently. `logRatio` is |ln(p / q)|. `times` and `ceilDivide` take
 * whole numbers and give one, and the others give reals.
 */
export type Builtin =
  | "min"
  | "max"
  | "abs"
  | "ceil"
  | "ceilDivide"
  | "times"
  | "floor"
  | "log2"
  | "sqrt"
  | "pow"
  | "logRatio"
  | "modulo"
  | "float32"
  | "&"
  | "|"
  | "^";

/** Something that an export needs to know of a device, worked out once rather than at each call. */
export type Fact = { readonly name: string; readonly path: readonly string[] } & (
  | { readonly kind: "number" }
  | { readonly kind: "is" | "has"; readonly word: string }
);

/** A field of a problem. Built-in operations also say what it is when left out. */
export interface Field {
  readonly name: string;
  readonly type: ValueType;
  /** Source for the default, in terms of earlier fields as plain variables. */
  readonly fallback?: string;
  /** Whether a problem may lack it, and then has the fallback. A C struct lacks nothing. */
  readonly isOptional?: boolean;
  /** Where its schema declares it, which is where it stands in a C struct. */
  readonly place?: number;
  /** Whether other defaults depend on it. */
  readonly isBasic?: boolean;
  /** Whether it names an element type, which callers spell in several ways. */
  readonly isElementType?: boolean;
}

/** The part of an export that serves one operation. */
export interface Section {
  /** A lower-case word, safe in any identifier. */
  readonly name: string;
  readonly fields: readonly Field[];
  /** Whether to write a function that fills in a problem's defaults. */
  readonly hasDefaults: boolean;
  /** The buffers that its launcher takes first, whichever kernels happened to win. */
  readonly operands?: readonly string[];
  /** Tables and functions, each before its first use. */
  readonly definitions: readonly Lines[];
  /** A call that gives the chosen kernel's position, or a negative number. */
  readonly root: string;
}

/** Everything that goes into an exported file. */
export interface Program {
  readonly kernels: readonly SelectorKernel[];
  /** Each with its value on the selector's first device. */
  readonly facts: readonly (Fact & { readonly tuned: number | boolean })[];
  readonly sections: readonly Section[];
}

/** Rows of constants, in groups that are read one at a time. */
export interface Table {
  readonly name: string;
  readonly columns: readonly ValueType[];
  readonly groups: readonly (readonly (readonly FieldValue[])[])[];
}

/** A value that is not negative, and what a hash multiplies it by. */
export interface HashTerm {
  readonly text: string;
  readonly type: ValueType;
  readonly multiplier: number;
}

/** A generated function, which takes `problem`, `target` and `usable`. */
export interface Head {
  /** These make its name. */
  readonly words: string;
  readonly section: string;
  /** A further whole number that it takes first. */
  readonly parameter?: string;
  /** Whether it returns a real, and not a whole number. */
  readonly isReal?: boolean;
}

/** How one language spells an export. */
export interface Dialect {
  readonly operators: Readonly<Record<"and" | "or" | "not" | "==" | "!=", string>>;
  literal(value: FieldValue): string;
  /** The constant for no kernel, or for one that the caller must plan. */
  readonly none: string;
  readonly planned: string;
  field(field: Field): string;
  fact(name: string): string;
  /** Whether the caller has ruled `kernel` out. */
  readonly isUnusable: string;
  builtin(name: Builtin, operands: readonly string[]): string;
  conditional(test: string, whenTrue: string, whenFalse: string): string;
  /** Makes an operand that is a flag or a whole number fit for arithmetic that may overflow. */
  toReal(operand: string, from: "boolean" | "integer"): string;
  /** The low 32 bits of a sum of products, modulo a count. */
  bucket(terms: readonly HashTerm[], count: number): string;

  comment(text: string): Lines;
  give(value: string, remark?: string): Lines;
  declare(name: string, type: "integer" | "real", value: string, changes?: boolean): Lines;
  assign(name: string, value: string): Lines;
  /** Several tests must all hold. */
  when(tests: string | readonly string[], body: Lines): Lines;
  /** Every case returns. */
  choose(subject: string, cases: readonly { values: readonly number[]; body: Lines }[]): Lines;
  /** The body reads `row`, by {@link cell}. */
  eachRow(table: Table, group: string, body: Lines): Lines;
  cell(table: Table, column: number): string;
  table(table: Table): Lines;
  define(head: Head, body: Lines): Lines;
  call(words: string, argument?: string): string;
  file(program: Program): Lines;
}
