import type { KernelChoice } from "@kernelpick/kernels";
import { type Fields, type Problem, type Schema, schemaOf } from "@kernelpick/problem-key";
import type { Portfolio } from "../defaults/portfolio.js";
import type { Kernels } from "./kernels.js";

/** A call as it arrives, from JavaScript that no types have checked. */
export type Given = Readonly<Record<string, unknown>>;

export function isSlice(value: unknown): value is { data: unknown; offset?: unknown } {
  return typeof value === "object" && value !== null && "data" in value;
}

/** A kernel that starts some elements into its operands, and the fields that tell it how many. */
export interface Shifted {
  readonly choice: KernelChoice;
  readonly problem: Problem;
}

/** What a call of one operation means. */
export interface Operation {
  readonly kernels: Kernels;
  readonly schema: Pick<Schema, "format">;
  readonly portfolios: readonly Portfolio[];
  /** The caller's name for each of the family's operands, unless they all go by their own. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Ends the errors about an operand that has no use, and about an output that must be given. */
  readonly reasons?: { readonly unused: string; readonly read: string };
  /** Whether a name that a rehearsal sets to `true` is an operand's, and no flag's. */
  namesOperand(name: string): boolean;
  /** Whether a value under one of the `labels` is that of a field of the same name. */
  setsField?(name: string, value: unknown): boolean;
  /** `fields` is the call without its operands, whose names come apart. */
  problemOf(fields: Fields, operands: readonly string[]): Problem;
  /** Whether an output of this length may have gaps between its elements. */
  hasGaps(problem: Problem, length: number): boolean;
  /** The operands that a WGSL kernel can be told to start anywhere in, and how to tell it. */
  readonly shifting?: {
    operands(problem: Problem): readonly string[];
    shift(unshifted: Shifted, offsets: Readonly<Record<string, number>>): Shifted;
  };
}

/**
 * An operation whose calls hold just the problem's fields and the family's operands. An operand
 * sets the flag of its name, as a `bias` does.
 */
export function plainOperation(kernels: Kernels, portfolios: readonly Portfolio[]): Operation {
  const schema = schemaOf(kernels);
  const { fields, names, isOpen = false } = schema;
  const isFlag = (name: string): boolean => fields[name]?.role === "flag" && !fields[name].values;
  const isStrided = isOpen || Object.values(fields).some(({ role }) => role === "stride");
  return {
    kernels,
    schema,
    portfolios,
    namesOperand: (name) =>
      !isOpen && !names.some((field) => field.toLowerCase() === name.toLowerCase()),
    problemOf(given, operands) {
      const flags = Object.fromEntries(operands.filter(isFlag).map((name) => [name, true]));
      return schema.make({ ...flags, ...given });
    },
    hasGaps: () => isStrided,
  };
}
