import type { FieldValue } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/** A problem's fields as a caller gives them. Text stands for any value, as `"64"` does for 64. */
export type Fields = { readonly [field: string]: FieldValue | undefined };

/** The values a field may take, by their spellings in lower case. */
export type Spellings<Value> = ReadonlyMap<string, Value>;

/** An operation's field names, by their spellings in lower case. */
export type FieldNames = Spellings<string>;

export function spellings<const Value extends string>(...values: Value[]): Spellings<Value> {
  return new Map(values.map((value) => [value.toLowerCase(), value]));
}

const flags: Spellings<boolean> = new Map([
  ["true", true],
  ["false", false],
  ["yes", true],
  ["no", false],
  ["1", true],
  ["0", false],
]);

/** The number that a value spells in decimal, or NaN. `Number` alone also takes "" and "0x10". */
export function toNumber(value: FieldValue): number {
  if (typeof value === "number") return value;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(String(value)) ? Number(value) : Number.NaN;
}

/** Fields under their proper names, without `op` and those left undefined. */
export function namedFields(op: string, names: FieldNames, given: Fields): Map<string, FieldValue> {
  const named = new Map<string, FieldValue>();
  for (const spelling of Object.keys(given)) {
    const value = given[spelling];
    if (value === undefined || (spelling === "op" && value === op)) continue;
    const name = names.get(spelling.toLowerCase());
    if (name === undefined) {
      const known = [...names.values()].join(", ");
      throw new ProblemError(`${op} has no field ${quoted(spelling)}; its fields are ${known}`);
    }
    if (named.has(name)) throw new ProblemError(`${name} is given twice`);
    named.set(name, value);
  }
  return named;
}

/** Reads one problem's fields, checking each. A field with no fallback is required. */
export class FieldReader {
  readonly #op: string;
  readonly #values: ReadonlyMap<string, FieldValue>;

  constructor(op: string, names: FieldNames, given: Fields) {
    this.#op = op;
    this.#values = namedFields(op, names, given);
  }

  number(name: string, fallback?: number): number {
    const number = toNumber(this.#value(name, fallback));
    if (!Number.isFinite(number)) throw this.#invalid(name, "a number");
    // Adding zero turns −0, which would not survive as text, into 0.
    return number + 0;
  }

  size(name: string, least: number, fallback?: number): number {
    const size = this.wholeNumber(name, least, fallback);
    if (!Number.isSafeInteger(size)) throw this.#invalid(name, "below 2^53");
    return size;
  }

  /** Like `size`, but unbounded, as the product of two sizes is. */
  wholeNumber(name: string, least: number, fallback?: number): number {
    const number = toNumber(this.#value(name, fallback));
    if (Number.isInteger(number) && number >= least) return number + 0;
    throw this.#invalid(name, `a whole number of at least ${least}`);
  }

  flag(name: string, fallback: boolean): boolean {
    return this.choice(name, flags, fallback);
  }

  choice<Value>(name: string, choices: Spellings<Value>, fallback: Value): Value {
    const given = this.#values.get(name);
    if (given === undefined) return fallback;
    const value = choices.get(String(given).toLowerCase());
    if (value !== undefined) return value;
    throw this.#invalid(name, `one of ${[...new Set(choices.values())].join(", ")}`);
  }

  #value(name: string, fallback: FieldValue | undefined): FieldValue {
    const value = this.#values.get(name) ?? fallback;
    if (value === undefined) throw new ProblemError(`${this.#op} needs a value for ${name}`);
    return value;
  }

  #invalid(name: string, expected: string): ProblemError {
    return new ProblemError(`${name} must be ${expected}, not ${quoted(this.#values.get(name))}`);
  }
}
