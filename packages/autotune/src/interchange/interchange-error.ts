/** A file of another tuner's that cannot be used. The message gives the file, the place and the value. */
export class InterchangeError extends Error {
  override readonly name = "InterchangeError";
  /** Marks this as the input's fault, not the program's. */
  readonly badInput = true;
}

/** Puts a place before the message of any bad input that `read` meets. */
export function at<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Error && "badInput" in error)) throw error;
    throw new InterchangeError(`${place}: ${error.message}`, { cause: error });
  }
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
