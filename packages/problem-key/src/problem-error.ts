/** A problem, property or key that is not well formed. The message names the field and its value. */
export class ProblemError extends Error {
  /** Marks a fault of the input rather than of the program. */
  readonly badInput = true;
  /** The class's name. */
  override readonly name = "ProblemError";
}

/** Quotes a value for a message, cut short so that a stray blob cannot flood the terminal. */
export function quoted(value: unknown): string {
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}
