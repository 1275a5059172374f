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

/**
 * What a selector must hold to make these schemas known. Spread it into `createSelector`'s parts.
 *
 * @param schemas - The schemas of the operations that the selector answers for.
 * @example
 * ```js
 * import { always } from "@kernelpick/predicates";
 * import { softmaxSchema } from "@kernelpick/problem-key";
 * import { createSelector, declareSchemas, selectorSchemas } from "@kernelpick/selector";
 *
 * const selector = createSelector({
 *   ...declareSchemas([softmaxSchema]),
 *   kernels: [{ name: "general", predicate: always }],
 *   library: { kind: "fallback", kernels: [0] },
 * });
 * console.log(selectorSchemas(selector).parse("softmax:n=8").rows); // → 1
 * ```
 */
export function declareSchemas(schemas: readonly Schema[]): Pick<Selector, "schemas"> {
  const entries = schemas
    .filter(({ op, isOpen }) => !isOpen && !fieldNames(op))
    .map((schema) => [
      schema.op,
      builtInSchemas.get(schema.op) === schema ? "built-in" : schema.fields,
    ]);
  return entries.length > 0 ? { schemas: Object.fromEntries(entries) } : {};
}

/**
 * The registry through which to make the problems that a selector is asked about.
 *
 * @param selector - The selector that will be asked.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { parseSelector, select, selectorSchemas } from "@kernelpick/selector";
 *
 * const selector = parseSelector(readFileSync("kernelpick-out/selector.json", "utf8"));
 * const problem = selectorSchemas(selector).parse("gemm:m=100,n=40,k=64");
 * console.log(select(selector, problem).kernel?.family); // → gemm
 * ```
 */
export function selectorSchemas({ library, schemas = {} }: Selector): SchemaRegistry {
  const declared = Object.entries(schemas).map(([op, fields]) =>
    fields === "built-in" ? builtInSchemas.get(op) : defineSchema({ op, fields }),
  );
  // Any other library answers for every name.
  if (library.kind !== "map" || library.feature !== "op") return new SchemaRegistry(declared);
  const served = library.entries.map(({ value }) => openSchema(String(value)));
  return builtInSchemas.with([...served, ...declared]);
}
