import { type Expression, operandsOf } from "@kernelpick/predicates";
import type { Schema } from "@kernelpick/problem-key";
import { childrenOf, type Library } from "../library.js";
import type { Selector } from "../selector.js";
import type { Dialect, Field, ValueType } from "./dialect.js";
import { binary, literal, lowerFeature, lowerPredicate } from "./lower.js";
import { typeOf } from "./printer.js";
import { schemaFields } from "./schema-fields.js";

/** Every comparison that a library makes, as an expression. */
function comparisonsIn(library: Library): Expression[] {
  const own: Expression[] = [];
  if (library.kind === "rows") {
    for (const { predicate } of library.rows) own.push(lowerPredicate(predicate, () => true));
  } else if (library.kind === "map") {
    for (const { value } of library.entries)
      own.push(binary(lowerFeature(library.feature), "==", literal(value)));
  } else if ("features" in library) {
    const key = library.kind === "table" ? library.rows[0]?.key : undefined;
    library.features.forEach((feature, at) => {
      own.push(binary(lowerFeature(feature), "==", literal(key?.[at] ?? 0)));
    });
  }
  return [...own, ...childrenOf(library).flatMap(([, child]) => comparisonsIn(child))];
}

/** A field is a word or a flag if it is compared with one, and otherwise a real. */
function inferFields(expressions: readonly Expression[]): Field[] {
  const types = new Map<string, ValueType>();
  function visit(expression: Expression): void {
    const operands = operandsOf(expression);
    const isEquality =
      expression.kind === "oneOf" ||
      (expression.kind === "binary" && /^[=!]=$/.test(expression.operator));
    const known = operands.map((one) =>
      one.kind === "literal" ? typeOf(one.value) : "path" in one && types.get(one.path.join(".")),
    );
    const shared = isEquality && known.find((type) => type === "word" || type === "boolean");
    for (const operand of operands) {
      if (shared && operand.kind === "name" && operand.path[0] !== "device")
        types.set(operand.path.join("."), shared);
      visit(operand);
    }
    if (expression.kind === "name" && expression.path[0] !== "device") {
      const name = expression.path.join(".");
      types.set(name, types.get(name) ?? "real");
    }
  }
  // The second pass reaches fields that are compared only with other fields.
  for (const expression of [...expressions, ...expressions]) visit(expression);
  return [...types].map(([name, type]) => ({ name, type }));
}

/** The fields of the problems that a library serves; their schema is known below a map on `op`. */
export function fieldsOf(
  selector: Selector,
  schema: Schema | undefined,
  library: Library,
  kernels: readonly number[],
  dialect: Dialect,
): { fields: Field[]; hasDefaults: boolean } {
  if (schema && !schema.isOpen) return { fields: schemaFields(schema, dialect), hasDefaults: true };
  const predicates = kernels.flatMap((at) => selector.kernels[at]?.predicate ?? []);
  const inferred = inferFields([
    ...comparisonsIn(library),
    ...predicates.map((one) => lowerPredicate(one, () => true)),
  ]);
  return {
    fields: inferred.filter(({ name }) => name !== "op" || !schema),
    hasDefaults: false,
  };
}
