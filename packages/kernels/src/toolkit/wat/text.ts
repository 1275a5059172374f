/** Writes WebAssembly's folded text. Addresses and counters are given as ordinary formulas. */
import { type BinaryOperator, type Expression, parseExpression } from "@kernelpick/predicates";
import { code, type Piece } from "../../source-text.js";

const instructions: Partial<Record<BinaryOperator, string>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "//": "div_u",
  "%": "rem_u",
  "<": "lt_u",
  "<=": "le_u",
  ">": "gt_u",
  ">=": "ge_u",
  "==": "eq",
  "!=": "ne",
  and: "and",
  or: "or",
};

/** An expression over unsigned 32-bit variables, such as `a + row * lda`. */
export type Formula = string | number;

/** Statements and expressions that are made of formulas. */
export interface Formulas {
  /** A formula as instructions. */
  integer(formula: Formula): string;
  assign(name: string, formula: Formula): string;
  call(name: string, ...formulas: readonly Formula[]): string;
  when(formula: string, body: Piece): string;
  /** A counting loop. It tests at the bottom, so that a turn costs one branch. */
  loop(counter: string, range: { from?: Formula; to: Formula; by?: Formula }, body: Piece): string;
}

/** Formulas in a module where these names are global integers. All others are locals. */
export function formulasWith(globals: readonly string[] = []): Formulas {
  const integer: Formulas["integer"] = (formula) => fold(parseExpression(String(formula)), globals);
  const assign: Formulas["assign"] = (name, formula) => set(name, integer(formula));
  const when: Formulas["when"] = (formula, body) => code`
    (if ${integer(formula)} (then
      ${body}))`;
  return {
    integer,
    assign,
    when,
    call: (name, ...formulas) => code`
      (call $${name}
        ${formulas.map(integer)})`,
    loop(counter, { from = 0, to, by = 1 }, body) {
      const goesOn = `${counter} < ${to}`;
      const turns = code`
        (loop $${counter}
          ${body}
          ${assign(counter, `${counter} + ${by}`)}
          (br_if $${counter} ${integer(goesOn)}))`;
      return `${assign(counter, from)}\n${when(goesOn, turns)}`;
    },
  };
}

function fold(expression: Expression, globals: readonly string[]): string {
  const folded = (...operands: readonly Expression[]): string =>
    operands.map((operand) => fold(operand, globals)).join(" ");
  if (expression.kind === "literal") return `(i32.const ${expression.value})`;
  if (expression.kind === "name") {
    const name = expression.path.join("");
    return `(${globals.includes(name) ? "global" : "local"}.get $${name})`;
  }
  if (expression.kind === "binary" && instructions[expression.operator]) {
    const { operator, left, right } = expression;
    return `(i32.${instructions[operator]} ${folded(left, right)})`;
  }
  if (expression.kind === "conditional") {
    return `(select ${folded(expression.whenTrue, expression.whenFalse, expression.test)})`;
  }
  if (expression.kind === "call" && (expression.name === "min" || expression.name === "max")) {
    const operands = folded(...expression.arguments);
    return `(select ${operands} (i32.${expression.name === "min" ? "lt_u" : "gt_u"} ${operands}))`;
  }
  throw new Error(`no instruction computes ${JSON.stringify(expression)}`);
}

export function get(name: string): string {
  return `(local.get $${name})`;
}

export function set(name: string, value: string): string {
  return `(local.set $${name} ${value})`;
}

/** A function's variables. They are integers, but for those named as `vectors` or `floats`. */
export interface Variables {
  readonly takes: readonly string[];
  readonly vectors?: readonly string[];
  readonly floats?: readonly string[];
  /** Whether the function is an entry point, under its own name. */
  readonly exported?: boolean;
}

/** A function without a result. Its integer locals are those that the body sets. */
export function func(name: string, variables: Variables, body: Piece): string {
  const { takes, vectors = [], floats = [], exported } = variables;
  const text = code`${body}`;
  const typeOf = (local: string): string =>
    vectors.includes(local) ? "v128" : floats.includes(local) ? "f32" : "i32";
  const assigned = Array.from(text.matchAll(/local\.set \$(\w+)/g), ([, local]) => String(local));
  const locals = [...new Set([...vectors, ...floats, ...assigned])].filter(
    (local) => !takes.includes(local),
  );
  return code`
    (func $${name} ${exported && `(export "${name}") `}${takes.map((taken) => declare("param", [taken], typeOf(taken))).join(" ")}
      ${["i32", "f32", "v128"].map((type) =>
        declare(
          "local",
          locals.filter((local) => typeOf(local) === type),
          type,
        ),
      )}
      ${text})`;
}

export function declare(kind: "param" | "local", names: readonly string[], type: string): string {
  return names.map((name) => `(${kind} $${name} ${type})`).join(" ");
}
