/** A workload that cannot be read. The message names the place, the value and the way out. */
export class WorkloadError extends Error {
  /** Marks a fault of the input rather than of the program. */
  readonly badInput = true;
  /** The class's name. */
  override readonly name = "WorkloadError";
}

export function isBadInput(error: unknown): error is Error {
  return error instanceof Error && "badInput" in error;
}

/** Runs `read`, and puts the place in front of any complaint about the input. */
export function at<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!isBadInput(error) || error.message.startsWith(`${place}: `)) throw error;
    throw new WorkloadError(`${place}: ${error.message}`);
  }
}

/** Quotes a value for a message, cut short so that a stray blob cannot flood the terminal. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** The result, or nothing if the input is bad. */
export function ifValid<Result>(make: () => Result): Result[] {
  try {
    return [make()];
  } catch (error) {
    if (isBadInput(error)) return [];
    throw error;
  }
}
