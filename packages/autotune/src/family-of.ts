import type { Family } from "@kernelpick/kernels";
import {
  builtInSchemas,
  type Problem,
  type SchemaRegistry,
  schemaOf,
} from "@kernelpick/problem-key";

export function findFamily(op: string, families: readonly Family[]): Family | undefined {
  return families.find(({ name }) => name === op);
}

/** The family of a problem that is already known to have one. */
export function familyOf({ op }: Problem, families: readonly Family[]): Family {
  const family = findFamily(op, families);
  if (!family) throw new Error(`there are no kernels for ${op}`);
  return family;
}

/** What the names of some families' operations mean. Of two with one name, the first counts. */
export function schemasOf(families: readonly Family[]): SchemaRegistry {
  return builtInSchemas.with(families.map(schemaOf).reverse());
}
