/** A table that cannot be read. The message names the place, the value and the way out. */
export class TableError extends Error {
  /** Marks a fault of the input rather than of the program. */
  readonly badInput = true;
  /** The class's name. */
  override readonly name = "TableError";
}

/** Quotes a value for a message, cut short so that a stray blob cannot flood the terminal. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
