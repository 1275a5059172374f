import { always, and, equal, inRange, multipleOf, type Predicate } from "@kernelpick/predicates";
import type { Schema } from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import type { Fusions, RowProblem, RowType } from "./row-operation.js";

/** What every variant compiles in: the problem's type and flags, and the elements in one load. */
export type Signature = Fusions & { readonly type: RowType; readonly vector: number };

/** What a kernel asks of a schema. */
export type Fields = Pick<Schema, "fields">;

export function compiledFields({ fields }: Fields): string[] {
  return Object.keys(fields).filter((name) => ["type", "flag"].includes(fields[name]?.role ?? ""));
}

/** The widest load of at most `widest` elements that every row starts on. */
export function signatureOf(schema: Fields, problem: RowProblem, widest: number): Signature {
  const signature: Record<string, Configuration[string] | undefined> = {};
  for (const name of compiledFields(schema)) signature[name] = (problem as Configuration)[name];
  signature.vector = Math.min(widest, problem.n & -problem.n || widest);
  return signature as Signature;
}

/** `capacity` is the longest row that the kernel takes, if it has one. */
export function matchesSignature(
  schema: Fields,
  signature: Signature,
  capacity?: number,
): Predicate {
  const values = signature as Configuration;
  return and(
    ...compiledFields(schema).map((name) => equal(name, values[name] ?? false)),
    signature.vector > 1 ? multipleOf("n", signature.vector) : always,
    capacity === undefined ? always : inRange("n", { max: capacity + 1 }),
  );
}
