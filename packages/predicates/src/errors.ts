/** An expression that cannot be read, or that has no value in the scope it was given. */
export class ExpressionError extends Error {
  /** Marks this as the input's fault, not the program's. */
  readonly badInput = true;
  override readonly name = "ExpressionError";
}

/** JSON that is not a predicate. */
export class PredicateError extends Error {
  /** Marks this as the input's fault, not the program's. */
  readonly badInput = true;
  override readonly name = "PredicateError";
}

/** A definition that describes no usable space. */
export class SpaceError extends Error {
  /** Marks this as the input's fault, not the program's. */
  readonly badInput = true;
  override readonly name = "SpaceError";
}

/** What is wrong with an expression, thrown by code that does not have its text. */
export class Fault extends Error {}

/** Sound arithmetic on unlucky values, such as a division by zero. */
export class UndefinedResult extends Fault {}

/** Shows a value in a message, cut short if it is long. */
export function quote(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.slice(0, 12).map(quoteFlat).join(", ")}${value.length > 12 ? ", …" : ""}]`;
  return quoteFlat(value);
}

function quoteFlat(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value));
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "a list" : "a record";
}

function shorten(text: string): string {
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** Turns a fault into the public error, which names the expression. Other errors pass through. */
export function located(error: unknown, text: string): unknown {
  return error instanceof Fault
    ? new ExpressionError(`in ${quote(text)}: ${error.message}`)
    : error;
}
