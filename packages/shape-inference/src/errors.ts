/** A model that cannot be read, or that does not fit the symbols and values given for it. */
export class ModelError extends Error {
  override readonly name: string = "ModelError";
  /** Marks the fault as the input's, not the program's. */
  readonly badInput = true;
}

/** A node whose inputs contradict its operator. The message names both, and the shapes. */
export class ShapeError extends ModelError {
  override readonly name: string = "ShapeError";
}

// One instance, as it is thrown often and its stack would never be read.
const undetermined = new Error("the result cannot be determined");

/** Abandons a computation whose result cannot be known, which is no fault of the model. */
export function giveUp(): never {
  throw undetermined;
}

/** The result of a computation, or undefined if it gave up. */
export function attempt<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error === undetermined) return undefined;
    throw error;
  }
}
