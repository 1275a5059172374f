import { type Field, readerOf } from "./field.js";
import { evaluateFormula } from "./formula.js";
import type { Fields, FieldValue, Problem } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";
import { joinProblem } from "./text.js";

/** The fields that a caller gave, each checked and under its proper name. They may be changed. */
export type Draft = Record<string, FieldValue | undefined>;

/** An operation's problems, as data. */
export interface SchemaDefinition<Subject extends Problem = Problem> {
  /** The operation's name. */
  readonly op: Subject["op"];
  /** The fields, in order. One that is added with a default leaves every older key as it was. */
  readonly fields: { readonly [Name in Exclude<keyof Subject, "op">]: Field };
  /** The fields that come first in a key, if its order is not that of `fields`. */
  readonly keyOrder?: readonly string[];
  /** What a caller may also give, for `normalise` to express through the fields. */
  readonly inputs?: Readonly<Record<string, Field>>;
  /** The buffers that an exported launcher takes first, whichever kernels it holds. */
  readonly operands?: readonly string[];
  /** Makes the problem, where several ways of stating it should give one. */
  normalise?(given: Draft, withDefaults: (given: Fields) => Subject): Subject;
  /** Why the fields do not go together, if they do not. */
  check?(problem: Subject): string | false | undefined;
  /** Changes some fields, where more must follow than the derived defaults. */
  change?(problem: Subject, changes: Fields): Subject;
  /** The arithmetic that a problem takes, by the customary count. */
  flops?(problem: Subject): number;
}

/** All that is known of an operation's problems. {@link defineSchema} makes one. */
export interface Schema<Subject extends Problem = Problem> {
  /** The operation's name. */
  readonly op: string;
  /** True if the operation declares no schema, so that its problems may have any fields. */
  readonly isOpen?: boolean;
  /** The fields of a problem, in order. */
  readonly fields: Readonly<Record<string, Field>>;
  /** The names that `make` accepts, in a key's order. */
  readonly names: readonly string[];
  /** The fields that are parallel or reduced sizes. */
  readonly sizes: readonly string[];
  /** The buffers that an exported launcher takes first, whichever kernels it holds. */
  readonly operands?: readonly string[];
  /** Checks the fields, fills in the defaults and gives the canonical problem. */
  make(fields: Fields): Subject;
  /** The problem with some fields changed. Those that had their derived default follow. */
  change(problem: Subject, changes: Fields): Subject;
  /** The fields that are not at their default, in a key's order. */
  essentials(problem: Subject): Fields;
  /** The problem's key: its one text form. */
  format(problem: Subject): string;
  /** The arithmetic that a problem takes, if that is known. */
  flops(problem: Subject): number | undefined;
}

/**
 * Declares an operation's problems.
 *
 * @param definition - The operation's name, its fields with their roles and defaults, and a check.
 * @example
 * ```js
 * import { defineSchema } from "@kernelpick/problem-key";
 *
 * const blur = defineSchema({
 *   op: "blur",
 *   fields: { width: { role: "parallel" }, radius: { role: "reduced", default: 1 } },
 * });
 * console.log(blur.format(blur.make({ width: "640", radius: 1 }))); // → blur:width=640
 * ```
 */
export function defineSchema<Subject extends Problem = Problem>(
  definition: SchemaDefinition<Subject>,
): Schema<Subject> {
  const { op, operands, change, flops } = definition;
  const fields: Schema["fields"] = definition.fields;
  const { read, ...maker } = makerOf(definition);
  const { make, essentials } = maker;
  return {
    op,
    fields,
    sizes: Object.entries(fields).flatMap(([name, { role }]) =>
      role === "parallel" || role === "reduced" ? name : [],
    ),
    operands,
    ...maker,
    change: (problem, changes) =>
      change?.(problem, read(changes)) ?? make({ ...essentials(problem), ...read(changes) }),
    flops: (problem) => flops?.(problem),
  };
}

/** The part of a schema that makes problems and prints them, which is all that a small bundle needs. */
export function makerOf<Subject extends Problem>(
  definition: SchemaDefinition<Subject>,
): Pick<Schema<Subject>, "names" | "make" | "essentials" | "format"> & {
  read(given: Fields): Draft;
} {
  const { op, keyOrder = [], normalise, check } = definition;
  const fields: Schema["fields"] = definition.fields;
  const accepted = { ...fields, ...definition.inputs };
  const names = [...new Set([...keyOrder, ...Object.keys(accepted)])];
  const entries = Object.entries(fields);
  const keyed = names.flatMap((name) => entries.filter(([field]) => field === name));
  const derived = entries.filter(([, field]) => field.derived !== undefined);
  const required = entries.filter(([, field]) => (field.default ?? field.derived) === undefined);
  const readers = new Map(
    Object.entries(accepted).map(([name, field]) => [
      name.toLowerCase(),
      { name, read: readerOf(name, field) },
    ]),
  );
  // Problems are copies of one record, which keeps both making and reading them fast.
  const blank: Draft = Object.fromEntries([
    ["op", op],
    ...entries.map(([name, field]) => [name, field.default]),
  ]);

  function read(given: Fields): Draft {
    const draft: Draft = {};
    for (const spelling of Object.keys(given)) {
      const value = given[spelling];
      if (value === undefined || (spelling === "op" && value === op)) continue;
      const reader = readers.get(spelling.toLowerCase());
      if (!reader) {
        throw new ProblemError(
          `${op} has no field ${quoted(spelling)}; its fields are ${names.join(", ")}`,
        );
      }
      if (draft[reader.name] !== undefined) throw new ProblemError(`${reader.name} is given twice`);
      draft[reader.name] = reader.read(value);
    }
    return draft;
  }

  function withDefaults(given: Fields): Subject {
    const problem = { ...blank };
    for (const name in given) {
      if (given[name] !== undefined && name in blank) problem[name] = given[name];
    }
    for (const [name, field] of derived) problem[name] ??= defaultOf(field, problem);
    return problem as Subject;
  }

  function make(given: Fields): Subject {
    const draft = read(given);
    for (const [name] of required) {
      if (draft[name] === undefined) throw new ProblemError(`${op} needs a value for ${name}`);
    }
    const problem = normalise ? normalise(draft, withDefaults) : withDefaults(draft);
    const fault = check?.(problem);
    if (fault) throw new ProblemError(fault);
    return problem;
  }

  function essentials(problem: Subject): Fields {
    const stated: Draft = {};
    for (const [name, field] of keyed) {
      const value = problem[name];
      if (value !== undefined && value !== defaultOf(field, problem)) stated[name] = value;
    }
    return stated;
  }

  return {
    names,
    read,
    make,
    essentials,
    format: (problem) => joinProblem(op, essentials(problem)),
  };
}

function defaultOf(field: Field, problem: Fields): FieldValue | undefined {
  return field.derived === undefined ? field.default : evaluateFormula(field.derived, problem);
}
