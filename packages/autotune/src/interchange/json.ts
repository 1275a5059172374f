import type { Configuration } from "@kernelpick/kernels";
import * as z from "zod";
import { InterchangeError, quoted } from "./interchange-error.js";

/** Python writes NaN and Infinity bare, which JSON does not allow. Strings are matched to skip them. */
const stringOrNonFinite = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g;

/** Parses JSON as Python writes it, with null for the numbers that are not finite. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(
      /NaN|Infinity/.test(text)
        ? text.replace(stringOrNonFinite, (_, string = "null") => string)
        : text,
    );
  } catch (cause) {
    throw new InterchangeError(`it is not valid JSON (${(cause as Error).message})`, { cause });
  }
}

/** The value in the schema's type, or an error that names the first field at fault. */
export function conform<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const [first] = error.issues.map(({ path, message, input }) => {
    const place = path.length > 0 ? `${path.join(".")}: ` : "";
    const found = typeof input === "string" ? quoted(input) : input;
    return `${place}${message}${typeof found === "object" || found === undefined ? "" : ` (found ${found})`}`;
  });
  throw new InterchangeError(first);
}

const scalar = z.union([z.number(), z.string(), z.boolean()]);

/** A tuple or None is a parameter's value too, and is kept as its JSON text. */
const parameterValue = z.union([
  scalar,
  z
    .array(scalar)
    .nullable()
    .transform((value) => JSON.stringify(value)),
]);

/** The named fields of a record, each of which it must have. */
export function configurationFrom(
  record: Readonly<Record<string, unknown>>,
  names: readonly string[],
): Configuration {
  return Object.fromEntries(
    names.map((name) => {
      const { data } = parameterValue.safeParse(record[name]);
      if (data === undefined)
        throw new InterchangeError(`it has no usable value for ${quoted(name)}`);
      return [name, data];
    }),
  );
}
