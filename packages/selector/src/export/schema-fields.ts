import type { Expression } from "@kernelpick/predicates";
import {
  type Field as Declared,
  elementTypes,
  type Formula,
  type Schema,
} from "@kernelpick/problem-key";
import { SelectorError } from "../selector.js";
import type { Dialect, Field, ValueType } from "./dialect.js";
import { binary, literal } from "./lower.js";
import { atom, type Code, Printer } from "./printer.js";

function lowerFormula(formula: Formula): Expression {
  if (typeof formula === "string") return { kind: "name", path: [formula] };
  if (typeof formula !== "object") return literal(formula);
  if (formula[0] === "word") return literal(formula[1]);
  if (formula[0] === "if") {
    const [, field, value, whenTrue, whenFalse] = formula;
    const test = binary(lowerFormula(field), "==", literal(value));
    return {
      kind: "conditional",
      test,
      whenTrue: lowerFormula(whenTrue),
      whenFalse: lowerFormula(whenFalse),
    };
  }
  const [operator, ...terms] = formula;
  const operands = terms.map(lowerFormula);
  if (operator === "max") return { kind: "call", name: "max", arguments: operands };
  return operands.reduce((left, right) => binary(left, operator, right));
}

function fieldsReadBy(formula: Formula | undefined): string[] {
  if (typeof formula === "string") return [formula];
  if (typeof formula !== "object" || formula[0] === "word") return [];
  const terms = formula[0] === "if" ? [formula[1], formula[3], formula[4]] : formula.slice(1);
  return terms.flatMap(fieldsReadBy);
}

function typeOfField({ role, values }: Declared): ValueType {
  if (role === "flag") return values ? "word" : "boolean";
  if (role === "type" || role === "text") return "word";
  return role === "scalar" ? "real" : "integer";
}

/** The fields in the schema's order, except that each follows those that its default reads. */
function inOrderOfUse({ op, fields }: Schema): Map<string, Declared> {
  const ordered = new Map<string, Declared>();
  const visit = (name: string, readers: readonly string[]): void => {
    if (ordered.has(name)) return;
    if (!Object.hasOwn(fields, name) || readers.includes(name)) {
      throw new SelectorError(
        `the default of ${op}'s ${readers.at(-1)} cannot follow from ${name}`,
      );
    }
    const field = fields[name] as Declared;
    for (const read of fieldsReadBy(field.derived)) visit(read, [...readers, name]);
    ordered.set(name, field);
  };
  for (const name of Object.keys(fields)) visit(name, []);
  return ordered;
}

/** A schema's fields, with their defaults as code. */
export function schemaFields(schema: Schema, dialect: Dialect): Field[] {
  const fields = inOrderOfUse(schema);
  // C's enumeration must have every word, whether or not the selector speaks of it.
  const words = [...fields.values()].flatMap(({ values = [] }) => values);
  for (const word of [...elementTypes, ...words]) dialect.literal(word);
  const variable = (name: string): Code => atom(name, typeOfField(fields.get(name) as Declared));
  const printer = new Printer(dialect, { field: variable, fact: (path) => variable(path.join()) });
  // A caller must settle these before the other defaults can be worked out.
  const read = [...fields.values()].flatMap(({ derived }) => fieldsReadBy(derived));
  return [...fields].map(([name, field]) => {
    const place = Object.keys(schema.fields).indexOf(name);
    const known = { name, place, type: typeOfField(field), isElementType: field.role === "type" };
    if (field.derived !== undefined) {
      const fallback = printer.print(lowerFormula(field.derived)).text;
      return { ...known, fallback, isBasic: field.basic };
    }
    if (field.default === undefined) return { ...known, isBasic: true };
    const fallback = printer.print(literal(field.default)).text;
    const isBasic = field.basic ?? read.includes(name);
    return { ...known, fallback, isBasic, isOptional: field.optional };
  });
}
