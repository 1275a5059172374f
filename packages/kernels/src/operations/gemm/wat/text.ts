/** Writes WebAssembly's folded text. Addresses and counters are given as ordinary formulas. */
import { type BinaryOperator, type Expression, parseExpression } from "@kernelpick/predicates";
import { code, type Piece } from "../../../source-text.js";

/** The integers that hold for a whole call, which every function sees. Distances are in bytes. */
export const globalIntegers = ["bias", "workspace", "m", "n", "k", "lda", "ldb", "ldc"] as const;

const instructions: Partial<Record<BinaryOperator, string>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "%": "rem_u",
  "<": "lt_u",
  ">=": "ge_u",
  and: "and",
};

/** A formula over unsigned 32-bit variables, such as `a + row * lda`, as instructions. */
export function integer(formula: string | number): string {
  return fold(parseExpression(String(formula)));
}

function fold(expression: Expression): string {
  if (expression.kind === "literal") return `(i32.const ${expression.value})`;
  if (expression.kind === "name") {
    const name = expression.path.join("");
    return `(${globalIntegers.some((global) => global === name) ? "global" : "local"}.get $${name})`;
  }
  if (expression.kind === "binary" && instructions[expression.operator]) {
    const { operator, left, right } = expression;
    return `(i32.${instructions[operator]} ${fold(left)} ${fold(right)})`;
  }
  if (expression.kind === "call" && (expression.name === "min" || expression.name === "max")) {
    const operands = expression.arguments.map(fold).join(" ");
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

export function assign(name: string, formula: string | number): string {
  return set(name, integer(formula));
}

export function call(name: string, ...formulas: readonly (string | number)[]): string {
  return code`
    (call $${name}
      ${formulas.map(integer)})`;
}

export function when(formula: string, body: Piece): string {
  return code`
    (if ${integer(formula)} (then
      ${body}))`;
}

/** A counting loop. It tests at the bottom, so that a turn costs one branch. */
export function loop(
  counter: string,
  { from = 0, to, by = 1 }: { from?: string | number; to: string | number; by?: string | number },
  body: Piece,
): string {
  const goesOn = `${counter} < ${to}`;
  const turns = code`
    (loop $${counter}
      ${body}
      ${assign(counter, `${counter} + ${by}`)}
      (br_if $${counter} ${integer(goesOn)}))`;
  return `${assign(counter, from)}\n${when(goesOn, turns)}`;
}

/** A function of integers. Its locals are those that the body sets: integers, but for `vectors`. */
export function func(
  name: string,
  { takes, vectors = [] }: { takes: readonly string[]; vectors?: readonly string[] },
  body: Piece,
): string {
  const text = code`${body}`;
  const assigned = new Set(
    Array.from(text.matchAll(/local\.set \$(\w+)/g), ([, local]) => String(local)),
  );
  const integers = [...assigned].filter(
    (local) => !takes.includes(local) && !vectors.includes(local),
  );
  return code`
    (func $${name} ${declare("param", takes, "i32")}
      ${declare("local", integers, "i32")}
      ${declare("local", vectors, "v128")}
      ${text})`;
}

export function declare(kind: "param" | "local", names: readonly string[], type: string): string {
  return names.map((name) => `(${kind} $${name} ${type})`).join(" ");
}
