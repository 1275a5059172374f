import type { BinaryOperator, Expression } from "@kernelpick/predicates";
import type { FieldValue } from "@kernelpick/problem-key";
import { SelectorError } from "../selector.js";
import type { Builtin, Dialect, ValueType } from "./dialect.js";
import { binary, join, literal } from "./lower.js";

/** How tightly source holds together, from the loosest. */
const bindings = ["or", "and", "not", "comparison", "sum", "product", "atom"] as const;
type Binding = (typeof bindings)[number];

/** An expression in the target language. */
export interface Code {
  readonly text: string;
  readonly type: ValueType;
  readonly binding: Binding;
  /** Set for a chain of `and`, so that it can be broken over lines. */
  readonly conjuncts?: readonly string[];
  /** Set for a count of tiles. */
  readonly isCount?: boolean;
  /** Set for a literal. */
  readonly value?: FieldValue;
}

/** Where a printer finds what names stand for. */
export interface Scope {
  /** Whether counts of tiles may be multiplied as whole numbers, which in C wrap at 2 ** 63. */
  readonly countsMayWrap?: boolean;
  field(name: string): Code;
  /** A number of the device's, or whether a text of its is, or a list of its has, a word. */
  fact(path: readonly string[], question?: { kind: "is" | "has"; word: string }): Code;
}

export function atom(text: string, type: ValueType): Code {
  return { text, type, binding: "atom" };
}

export function typeOf(value: FieldValue): ValueType {
  if (typeof value === "number") return Number.isSafeInteger(value) ? "integer" : "real";
  return typeof value === "string" ? "word" : "boolean";
}

/** Whether it is a whole field, literal or count. Those are never negative. */
export function isWhole({ type, binding }: Code): boolean {
  return type === "integer" && binding === "atom";
}

function above({ text, binding }: Code, outer: Binding): string {
  return bindings.indexOf(binding) > bindings.indexOf(outer) ? text : `(${text})`;
}

function refuse(what: string): never {
  throw new SelectorError(`${what} cannot be exported`);
}

function devicePath(expression: Expression): readonly string[] | undefined {
  return "path" in expression && expression.path[0] === "device"
    ? expression.path.slice(1)
    : undefined;
}

/** Prints expressions so that they mean in C, Python and TypeScript what they mean to `select`. */
export class Printer {
  constructor(
    private readonly dialect: Dialect,
    private readonly scope: Scope,
  ) {}

  constant(value: FieldValue): Code {
    const text = this.dialect.literal(value);
    return { text, type: typeOf(value), binding: text.startsWith("-") ? "sum" : "atom", value };
  }

  print(expression: Expression): Code {
    switch (expression.kind) {
      case "literal":
        return this.constant(expression.value);
      case "name": {
        const path = devicePath(expression);
        return path ? this.scope.fact(path) : this.scope.field(expression.path.join("."));
      }
      case "unary":
        return expression.operator === "not"
          ? this.not(this.test(expression.operand))
          : this.print(binary(literal(0), "-", expression.operand));
      case "binary":
        return this.binary(expression.left, expression.operator, expression.right);
      case "conditional":
        return this.conditional(
          this.test(expression.test),
          this.print(expression.whenTrue),
          this.print(expression.whenFalse),
        );
      case "call": {
        const tileCount = expression.name === "ceil" && this.tileCount(expression.arguments[0]);
        if (tileCount) return tileCount;
        const [first, ...rest] = expression.arguments.map((one) => this.print(one)) as [
          Code,
          ...Code[],
        ];
        return rest.length === 0
          ? this.builtin(expression.name, first)
          : rest.reduce((folded, next) => this.builtin(expression.name, folded, next), first);
      }
      case "oneOf":
        return this.print(
          join(
            "or",
            expression.options.map((one) => binary(expression.item, "==", one)),
          ),
        );
      case "includes": {
        const { item } = expression;
        const path = devicePath(expression);
        if (!path || item.kind !== "literal" || typeof item.value !== "string") {
          refuse(`a search of ${expression.path.join(".")} for anything but a device's feature`);
        }
        return this.scope.fact(path, { kind: "has", word: item.value });
      }
    }
  }

  /** An expression's truth, as Python counts it. */
  test(expression: Expression): Code {
    if (
      expression.kind === "binary" &&
      (expression.operator === "and" || expression.operator === "or")
    ) {
      return this.logical(expression.operator, [
        this.test(expression.left),
        this.test(expression.right),
      ]);
    }
    return this.truth(this.print(expression));
  }

  /** A whole number over a constant, rounded up, which C does far sooner without reals. */
  private tileCount(quotient: Expression | undefined): Code | undefined {
    if (quotient?.kind !== "binary" || quotient.operator !== "/") return undefined;
    if (quotient.right.kind !== "literal") return undefined;
    const [size, extent] = [this.print(quotient.left), this.print(quotient.right)];
    return isWhole(size) && isWhole(extent) && extent.value !== 0
      ? this.count("ceilDivide", size, extent)
      : undefined;
  }

  private count(name: Builtin, ...operands: Code[]): Code {
    return { ...this.builtin(name, ...operands), type: "integer", isCount: true };
  }

  private truth(code: Code): Code {
    if (code.type === "boolean") return code;
    return this.compare(code, "!=", this.constant(code.type === "word" ? "" : 0));
  }

  not(code: Code): Code {
    if (code.value !== undefined) return this.constant(!code.value);
    return {
      text: this.dialect.operators.not + above(code, "product"),
      type: "boolean",
      binding: "not",
    };
  }

  logical(operator: "and" | "or", all: readonly Code[]): Code {
    const neutral = operator === "and";
    const operands = all.filter(({ value }) => value !== neutral);
    if (operands.some(({ value }) => value === !neutral)) return this.constant(!neutral);
    if (operands.length < 2) return operands[0] ?? this.constant(neutral);
    const texts = operands.flatMap((one) =>
      one.binding === operator ? (one.conjuncts ?? one.text) : above(one, "and"),
    );
    const text = texts.join(` ${this.dialect.operators[operator]} `);
    return { text, type: "boolean", binding: operator, ...(neutral && { conjuncts: texts }) };
  }

  compare(left: Code, operator: "==" | "!=" | "<" | "<=" | ">" | ">=", right: Code): Code {
    if (operator !== "==" && operator !== "!=")
      return this.infix(this.number(left), operator, this.number(right), "comparison", "boolean");
    const isEqual = operator === "==";
    if ((left.type === "word") !== (right.type === "word")) return this.constant(!isEqual);
    if (left.value !== undefined && right.value !== undefined) {
      const same =
        left.type === "word"
          ? left.value === right.value
          : Number(left.value) === Number(right.value);
      return this.constant(same === isEqual);
    }
    if (left.type === "boolean" && typeof right.value === "boolean")
      return right.value === isEqual ? left : this.not(left);
    const [a, b] =
      left.type === right.type ? [left, right] : [this.number(left), this.number(right)];
    return this.infix(a, this.dialect.operators[operator], b, "comparison", "boolean");
  }

  arithmetic(left: Code, operator: "+" | "-" | "*" | "/", right: Code): Code {
    const isCount = (left.isCount || right.isCount) && isWhole(left) && isWhole(right);
    if (isCount && operator === "*" && this.scope.countsMayWrap)
      return this.count("times", left, right);
    const second = this.number(right);
    const first = second.type === "real" ? this.number(left) : this.real(left);
    return this.infix(
      first,
      operator,
      second,
      operator === "+" || operator === "-" ? "sum" : "product",
      "real",
    );
  }

  remainder(left: Code, right: Code): Code {
    // The languages disagree on the remainders of negative numbers.
    return isWhole(left) && isWhole(right) && right.value !== 0
      ? this.infix(left, "%", right, "product", "integer")
      : this.builtin("modulo", left, right);
  }

  builtin(name: Builtin, ...operands: Code[]): Code {
    return atom(
      this.dialect.builtin(
        name,
        operands.map((one) => this.number(one).text),
      ),
      "real",
    );
  }

  /** Source that is fit for arithmetic. */
  number(code: Code): Code {
    if (code.type === "word") refuse(`arithmetic on the text ${code.text}`);
    return code.type === "boolean" ? this.real(code) : code;
  }

  private real(code: Code): Code {
    if (code.type === "real" || code.type === "word") return this.number(code);
    return atom(this.dialect.toReal(above(code, "product"), code.type), "real");
  }

  private infix(
    left: Code,
    operator: string,
    right: Code,
    binding: Binding,
    type: ValueType,
  ): Code {
    const chains = left.binding === binding && binding !== "comparison";
    return {
      text: `${chains ? left.text : above(left, binding)} ${operator} ${above(right, binding)}`,
      type,
      binding,
    };
  }

  private conditional(test: Code, whenTrue: Code, whenFalse: Code): Code {
    const [a, b] =
      whenTrue.type === whenFalse.type
        ? [whenTrue, whenFalse]
        : [this.real(whenTrue), this.real(whenFalse)];
    // As it may be negative, a whole result is passed on as a real.
    const code = atom(`(${this.dialect.conditional(test.text, a.text, b.text)})`, a.type);
    return code.type === "integer" ? this.real(code) : code;
  }

  private binary(first: Expression, operator: BinaryOperator, second: Expression): Code {
    const path = devicePath(first);
    if (
      path &&
      second.kind === "literal" &&
      typeof second.value === "string" &&
      /^[=!]=$/.test(operator)
    ) {
      const fact = this.scope.fact(path, { kind: "is", word: second.value });
      return operator === "==" ? fact : this.not(fact);
    }
    const [left, right] = [this.print(first), this.print(second)];
    switch (operator) {
      case "and":
      case "or":
        if (left.type === "boolean" && right.type === "boolean")
          return this.logical(operator, [left, right]);
        return operator === "and"
          ? this.conditional(this.truth(left), right, left)
          : this.conditional(this.truth(left), left, right);
      case "+":
      case "-":
      case "*":
      case "/":
        return this.arithmetic(left, operator, right);
      case "%":
        return this.remainder(left, right);
      case "//":
        return this.builtin("floor", this.arithmetic(left, "/", right));
      case "**":
        return this.builtin("pow", left, right);
      case "<<":
        return this.print(binary(first, "*", binary(literal(2), "**", second)));
      case ">>":
        return this.print(binary(first, "//", binary(literal(2), "**", second)));
      case "&":
      case "|":
      case "^":
        return this.builtin(operator, left, right);
      default:
        return this.compare(left, operator, right);
    }
  }
}
