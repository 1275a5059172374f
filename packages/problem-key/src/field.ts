import { elementTypes, usualType } from "./element-type.js";
import type { Formula } from "./formula.js";
import type { FieldValue } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/**
 * What a field means to a kernel.
 *
 * - `parallel`: a size whose items are independent, so that a device spreads them.
 * - `reduced`: a size that a kernel loops or sums over.
 * - `stride`: a distance in memory, whose alignment matters more than its length.
 * - `type`: an element type.
 * - `flag`: true or false, or one of some words.
 * - `setting`: any other whole number, such as a padding or a block size. It is never varied.
 * - `scalar`: a real number that reaches the kernel at run time.
 * - `text`: any word, such as a formula, which the schema's `check` reads.
 */
export type Role =
  "parallel" | "reduced" | "stride" | "type" | "flag" | "setting" | "scalar" | "text";

/** One field of an operation's problems. With neither `default` nor `derived`, it is required. */
export interface Field {
  /** What it means to a kernel. */
  readonly role: Role;
  /** Its value when none is given. Keys leave it out, so it must never change. */
  readonly default?: FieldValue;
  /** Whether a problem's object may lack it, as those do that were made before it was added. */
  readonly optional?: boolean;
  /** A default that follows from the fields before it, and from any that are not derived. */
  readonly derived?: Formula;
  /** The words that it may be. Without them a `flag` is true or false, and a `type` is any. */
  readonly values?: readonly string[];
  /** Other spellings of the words, in lower case. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** The least that a whole number may be; 0 by default. */
  readonly least?: number;
  /** A size or stride that steps over whole items, as a batch does, so alignment is no matter. */
  readonly outer?: boolean;
  /** A size that changes with each call, as a key cache's length does. Kernels serve a range of it. */
  readonly perCall?: boolean;
  /**
   * Whether an exported C constructor takes it as an argument, although it has a default. Unless
   * this says otherwise, it takes the fields from which other defaults follow.
   */
  readonly basic?: boolean;
}

const flags = { true: true, false: false, yes: true, no: false, 1: true, 0: false };

/** The number that a value spells in decimal, or NaN. `Number` alone also takes "" and "0x10". */
export function toNumber(value: FieldValue): number {
  if (typeof value === "number") return value;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(String(value)) ? Number(value) : NaN;
}

/** Makes the function that checks a field's value, given as itself or as text. */
export function readerOf(name: string, field: Field): (value: FieldValue) => FieldValue {
  const { role, least = 0, values = role === "type" ? elementTypes : undefined } = field;
  const refuse = (value: FieldValue, expected: string): never => {
    throw new ProblemError(`${name} must be ${expected}, not ${quoted(value)}`);
  };
  if (role === "text") return String;
  if (role === "type" || role === "flag") {
    const spellings = new Map<string | undefined, FieldValue>([
      ...(values?.map((word) => [word.toLowerCase(), word] as const) ?? Object.entries(flags)),
      ...Object.entries(field.aliases ?? {}),
    ]);
    return (value) =>
      spellings.get(String(value).toLowerCase()) ??
      spellings.get(usualType(String(value))) ??
      refuse(value, `one of ${(values ?? [true, false]).join(", ")}`);
  }
  return (value) => {
    // Adding zero turns −0, which would not survive as text, into 0.
    const number = toNumber(value) + 0;
    if (role === "scalar") return Number.isFinite(number) ? number : refuse(value, "a number");
    if (!Number.isInteger(number) || number < least) {
      refuse(value, `a whole number of at least ${least}`);
    }
    // A stride may be the product of two sizes.
    return role === "stride" || number < 2 ** 53 ? number : refuse(value, "below 2^53");
  };
}
