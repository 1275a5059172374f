import {
  type Expression,
  evaluateExpression,
  operandsOf,
  parseExpression,
} from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";

const operations: Readonly<Record<string, (first: number, second: number) => number>> = {
  "+": (first, second) => first + second,
  "-": (first, second) => first - second,
  "*": (first, second) => first * second,
  "/": (first, second) => first / second,
  min: Math.min,
  max: Math.max,
  ceil: Math.ceil,
  floor: Math.floor,
};

/** Evaluates expressions on many problems at once, and each part that they share only once. */
export class Columns {
  readonly #problems: readonly Problem[];
  readonly #wholes = new Map<string, Float32Array>();
  readonly #parts = new Map<string, Float64Array | undefined>();

  constructor(problems: readonly Problem[]) {
    this.#problems = problems;
  }

  /** The same text gives the same array. */
  of(text: string): Float32Array {
    const column =
      this.#wholes.get(text) ??
      new Float32Array(
        this.#arithmetic(parseExpression(text)) ??
          this.#problems.map((problem) => Number(evaluateExpression(text, problem))),
      );
    this.#wholes.set(text, column);
    return column;
  }

  /** Nothing, unless it is plain arithmetic throughout. */
  #arithmetic(expression: Expression): Float64Array | undefined {
    const key = JSON.stringify(expression);
    if (!this.#parts.has(key)) this.#parts.set(key, this.#compute(expression));
    return this.#parts.get(key);
  }

  #compute(expression: Expression): Float64Array | undefined {
    const column = new Float64Array(this.#problems.length);
    if (expression.kind === "literal") return column.fill(Number(expression.value));
    if (expression.kind === "name") {
      const field = expression.path.join(".");
      return column.map((_, at) => Number(this.#problems[at]?.[field]));
    }
    const name =
      expression.kind === "call"
        ? expression.name
        : expression.kind === "binary" && expression.operator;
    const operate = operations[name || ""];
    const operands = operate ? operandsOf(expression).map((part) => this.#arithmetic(part)) : [];
    const [first, second] = [operands[0], operands.at(-1)];
    if (!operate || !first || !second || operands.length > 2) return undefined;
    for (let at = 0; at < column.length; at++)
      column[at] = operate(first[at] as number, second[at] as number);
    return column;
  }
}
