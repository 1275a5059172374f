import type { Family, KernelChoice } from "@kernelpick/kernels";
import { type Fields, type Problem, type Schema, schemaOf } from "@kernelpick/problem-key";
import type { Portfolio } from "../defaults/portfolio.js";

/** The part of a family that running its kernels takes. */
export type Kernels = Omit<Family, "checks" | "work">;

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

/** What one of the runtime's methods means. */
export interface Operation {
  readonly kernels: Kernels;
  readonly schema: Schema;
  readonly portfolios: readonly Portfolio[];
  /** The caller's name for each of the family's operands. */
  readonly labels: Readonly<Record<string, string>>;
  /** `fields` is the call without its operands. */
  problemOf(fields: Fields, call: Given): Problem;
  /** How many elements an output has, if its length may also count gaps between them. */
  countWritten?(problem: Problem): number;
  /** The operands that a WGSL kernel can be told to start anywhere in, and how to tell it. */
  readonly shifting?: {
    operands(problem: Problem): readonly string[];
    shift(unshifted: Shifted, offsets: Readonly<Record<string, number>>): Shifted;
  };
}

/** An operation whose calls hold just the problem's fields and the family's operands. */
export function plainOperation(
  kernels: Kernels,
  portfolios: readonly Portfolio[],
  operands: readonly string[],
): Operation {
  const schema = schemaOf(kernels);
  return {
    kernels,
    schema,
    portfolios,
    labels: Object.fromEntries(operands.map((name) => [name, name])),
    problemOf: schema.make,
  };
}
