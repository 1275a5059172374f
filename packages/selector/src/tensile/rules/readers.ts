import type { Predicate } from "@kernelpick/predicates";
import type { Field } from "../read/field.js";

/** What a predicate has beside its type, and the scratch bytes per output of the solution it guards. */
export interface Arguments {
  readonly value: Field;
  readonly index: Field;
  readonly workspace: number;
}

export type Readers = Readonly<Record<string, (given: Arguments) => Predicate>>;
