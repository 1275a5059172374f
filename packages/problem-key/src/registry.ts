import { openSchema } from "./open-schema.js";
import { fftSchema } from "./operations/fft.js";
import { gemmSchema } from "./operations/gemm-schema.js";
import { topkSchema } from "./operations/topk.js";
import type { Fields, Problem } from "./problem.js";
import { ProblemError } from "./problem-error.js";
import type { Schema } from "./schema.js";
import { splitProblem } from "./text.js";
import { withPlainTypes } from "./type-spellings.js";

/** These names were never free for a user's operation, so every registry has them. */
const reserved: readonly Schema[] = [gemmSchema, fftSchema, topkSchema];

/**
 * Says what each operation's name means. Every registry knows `gemm`, `fft` and `topk`. A name
 * that it does not know is the caller's own operation, which may have any fields.
 */
export class SchemaRegistry {
  readonly #schemas: ReadonlyMap<string, Schema>;

  /** Of two schemas with one name, the later counts. */
  constructor(schemas: Iterable<Schema> = []) {
    const all = [...reserved, ...schemas, ...reserved];
    this.#schemas = new Map(all.map((schema) => [schema.op, schema]));
  }

  /** Every schema in it. */
  get schemas(): Schema[] {
    return [...this.#schemas.values()];
  }

  /** A registry in which these schemas take the place of any with the same names. */
  with(schemas: Iterable<Schema>): SchemaRegistry {
    return new SchemaRegistry([...this.schemas, ...schemas]);
  }

  /** An operation's schema. A declared one is found in any case of letters. */
  get(op: string): Schema {
    const folded = this.#schemas.get(op.toLowerCase());
    return this.#schemas.get(op) ?? (folded && !folded.isOpen ? folded : openSchema(op));
  }

  /** A problem's schema. With other fields than its name's schema has, it is a user's own. */
  of(problem: Problem): Schema {
    const schema = this.#schemas.get(problem.op);
    if (schema && (schema.isOpen || reserved.includes(schema))) return schema;
    return schema && hasFieldsOf(schema, problem) ? schema : openSchema(problem.op);
  }

  /** Checks the fields, fills in the defaults and gives the canonical problem. */
  make(op: string, fields: Fields): Problem {
    const schema = this.get(op);
    return schema.make(withPlainTypes(schema, fields));
  }

  /** The problem with some fields changed. Those that had their derived default follow. */
  change(problem: Problem, changes: Fields): Problem {
    const schema = this.of(problem);
    return schema.change(problem, withPlainTypes(schema, changes));
  }

  /** Reads a problem as a person types it, and names a misspelt field in an error. */
  parse(text: string): Problem {
    return this.make(...splitProblem(text));
  }

  /** Reads a stored key. One that the schema would not have written is a user's own problem. */
  parseKey(key: string): Problem {
    const [op, fields] = splitProblem(key);
    const schema = this.get(op);
    if (reserved.includes(schema)) return schema.make(fields);
    try {
      const problem = schema.make(fields);
      if (schema.format(problem) === key) return problem;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
    }
    return openSchema(op).make(fields);
  }

  /** A problem's key: its one text form. */
  format(problem: Problem): string {
    return this.of(problem).format(problem);
  }
}

function hasFieldsOf({ fields }: Schema, problem: Problem): boolean {
  const names = Object.keys(fields);
  return names.length + 1 === Object.keys(problem).length && names.every((name) => name in problem);
}

/** What carries a schema, or else the sizes from which one is derived. A `Family` does. */
export interface SchemaOwner {
  /** The operation's name. */
  readonly name: string;
  /** The fields that are sizes. */
  readonly sizes: readonly string[];
  /** The schema, if it declares one. */
  readonly schema?: Schema;
}

/**
 * A family's schema: the one that it declares, or one derived from its sizes.
 *
 * @param family - A kernel family, or anything else with a name and sizes.
 * @example
 * ```js
 * import { schemaOf } from "@kernelpick/problem-key";
 *
 * console.log(schemaOf({ name: "dot", sizes: ["rows", "k"] }).fields.k.role); // → reduced
 * ```
 */
export function schemaOf({ name, sizes, schema }: SchemaOwner): Schema {
  return schema ?? reserved.find(({ op }) => op === name) ?? openSchema(name, sizes);
}
