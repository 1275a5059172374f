// jsep reads JavaScript. This file teaches it Python's operators, by treating every keyword as a
// binary operator; `parse.ts` then checks that they came in an order that makes sense.
import jsep from "jsep";
import { Fault } from "../errors.js";

const maxLength = 100_000;
export const maxDepth = 200;

export interface BinarySyntax {
  readonly type: "BinaryExpression";
  readonly operator: string;
  readonly left: Syntax;
  readonly right: Syntax;
}

/** jsep's tree, with two nodes of ours: `Group` keeps brackets, `Blank` stands left of `not`. */
export type Syntax =
  | BinarySyntax
  | { readonly type: "Literal"; readonly value: number | string | boolean }
  | { readonly type: "Identifier"; readonly name: string }
  | {
      readonly type: "MemberExpression";
      readonly object: Syntax;
      readonly property: Syntax;
      readonly computed: boolean;
      readonly optional?: boolean;
    }
  | { readonly type: "UnaryExpression"; readonly operator: string; readonly argument: Syntax }
  | {
      readonly type: "CallExpression";
      readonly callee: Syntax;
      readonly arguments: readonly Syntax[];
    }
  | { readonly type: "ArrayExpression"; readonly elements: readonly Syntax[] }
  | { readonly type: "Group"; readonly inner: Syntax }
  | { readonly type: "Blank" };

/** The parser class that jsep exports but leaves out of its typings. */
declare class Parser {
  constructor(text: string);
  readonly expr: string;
  readonly char: string;
  index: number;
  gobbleSpaces(): void;
  gobbleExpression(): Syntax | false;
  gobbleToken(): Syntax | false;
  gobbleBinaryOp(): string | false;
  gobbleGroup(): Syntax;
  gobbleArguments(closing: number): Syntax[];
}
const { Jsep } = jsep as unknown as { Jsep: typeof Parser };

export const comparisons = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];

const loosestFirst = [
  ["for"],
  ["else"],
  ["if"],
  ["or"],
  ["and"],
  ["not"],
  comparisons,
  ["|"],
  ["^"],
  ["&"],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "//", "%"],
  ["**"],
];

const pythonGrammar = {
  binary_ops: Object.fromEntries(
    loosestFirst.flatMap((operators, level) => operators.map((operator) => [operator, level + 1])),
  ),
  // jsep mixes up right-associative operators of unlike precedence, so `parse.ts` turns the others.
  right_associative: new Set(["**"]),
  max_binop_len: 4,
  unary_ops: { "-": 1, "+": 1 },
  max_unop_len: 1,
  literals: { true: true, false: false, True: true, False: false },
  additional_identifier_chars: new Set(["_"]),
  this_str: "",
  hooks: {},
};

const javaScriptHabits: readonly (readonly [RegExp, string])[] = [
  [/&&/y, "and"],
  [/\|\|/y, "or"],
  [/===|=(?!=)/y, "=="],
  [/!==/y, "!="],
  [/!(?!=)/y, "not"],
  [/\?/y, "a if condition else b"],
];

class PythonParser extends Jsep {
  #depth = 0;

  whole(): Syntax {
    const syntax = this.#required();
    if (this.index < this.expr.length) throw this.#unexpected();
    return syntax;
  }

  override gobbleToken(): Syntax | false {
    if (++this.#depth > maxDepth) throw new Fault(`it nests more than ${maxDepth} deep`);
    this.gobbleSpaces();
    this.#refuseJavaScript();
    const token = this.#ahead(/not(?![\w\u0080-\uffff])/y)
      ? { type: "Blank" as const }
      : super.gobbleToken();
    this.#depth--;
    return token;
  }

  override gobbleBinaryOp(): string | false {
    this.gobbleSpaces();
    this.#refuseJavaScript();
    const notIn = this.#ahead(/not\s+in(?![\w\u0080-\uffff])/y);
    if (!notIn) return super.gobbleBinaryOp();
    this.index += notIn.length;
    return "not in";
  }

  /** Brackets are kept, as `(a < b) < c` is no chain. With a comma they make a list. */
  override gobbleGroup(): Syntax {
    this.index++;
    const { elements, hasComma } = this.#items(")");
    const [inner] = elements;
    return inner && !hasComma ? { type: "Group", inner } : { type: "ArrayExpression", elements };
  }

  /** jsep's own takes `[1 2]` and `[1,,2]`. */
  override gobbleArguments(closing: number): Syntax[] {
    return this.#items(String.fromCharCode(closing)).elements;
  }

  #items(closing: string): { elements: Syntax[]; hasComma: boolean } {
    const elements: Syntax[] = [];
    let hasComma = false;
    for (this.gobbleSpaces(); this.char !== closing; this.gobbleSpaces()) {
      elements.push(this.#required());
      if (this.char === closing) break;
      if (this.char !== ",") throw this.#unexpected();
      this.index++;
      hasComma = true;
    }
    this.index++;
    return { elements, hasComma };
  }

  #required(): Syntax {
    const syntax = this.gobbleExpression();
    if (!syntax) throw this.#unexpected();
    return syntax;
  }

  #ahead(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.index;
    return pattern.exec(this.expr)?.[0];
  }

  #refuseJavaScript(): void {
    for (const [pattern, instead] of javaScriptHabits) {
      const found = this.#ahead(pattern);
      if (found) throw new Fault(`write "${instead}" in place of "${found}"`);
    }
  }

  #unexpected(): Fault {
    const found = this.#ahead(/\w+|./sy);
    return new Fault(
      found ? `unexpected "${found}" at character ${this.index}` : "it ends too soon",
    );
  }
}

export function parseSyntax(text: string): Syntax {
  if (text.length > maxLength) throw new Fault(`it is longer than ${maxLength} characters`);
  // jsep's grammar is global, so it is put back for any other user of jsep in this program.
  const previous = Object.keys(pythonGrammar).map((key) => [key, Reflect.get(Jsep, key)]);
  Object.assign(Jsep, pythonGrammar);
  try {
    return new PythonParser(text).whole();
  } catch (error) {
    throw error instanceof Error && "description" in error ? new Fault(error.message) : error;
  } finally {
    Object.assign(Jsep, Object.fromEntries(previous));
  }
}

/**
 * The operands, if the syntax is this binary operation.
 * @internal
 */
export function operandsOf(syntax: Syntax, operator: string): BinarySyntax | undefined {
  return syntax.type === "BinaryExpression" && syntax.operator === operator ? syntax : undefined;
}
