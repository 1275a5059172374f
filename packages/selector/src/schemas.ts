// A selector says what the names of its operations mean. One that says nothing of a name has a
// user's own operation under it, even if a built-in one has since been given the same name.
import {
  builtInSchemas,
  defineSchema,
  fieldNames,
  openSchema,
  type Schema,
  SchemaRegistry,
} from "@kernelpick/problem-key";
import type { Selector } from "./selector.js";

/** What a selector must hold to make these schemas known. Spread it into `createSelector`'s parts. */
export function declareSchemas(schemas: readonly Schema[]): Pick<Selector, "schemas"> {
  const entries = schemas
    .filter(({ op, isOpen }) => !isOpen && !fieldNames(op))
    .map((schema) => [
      schema.op,
      builtInSchemas.get(schema.op) === schema ? "built-in" : schema.fields,
    ]);
  return entries.length > 0 ? { schemas: Object.fromEntries(entries) } : {};
}

/** The registry through which to make the problems that a selector is asked about. */
export function selectorSchemas({ library, schemas = {} }: Selector): SchemaRegistry {
  const declared = Object.entries(schemas).map(([op, fields]) =>
    fields === "built-in" ? builtInSchemas.get(op) : defineSchema({ op, fields }),
  );
  // Any other library answers for every name.
  if (library.kind !== "map" || library.feature !== "op") return new SchemaRegistry(declared);
  const served = library.entries.map(({ value }) => openSchema(String(value)));
  return builtInSchemas.with([...served, ...declared]);
}
