import { SelectorError } from "../../selector.js";

/** A name that a later Tensile may have added. It costs only what depends on it. */
export class UnknownName extends SelectorError {
  constructor(
    readonly place: string,
    readonly reason: string,
  ) {
    super(`${place}: ${reason}`);
  }
}

/** Gives what `read` does, or `otherwise` if it meets an unknown name. `loss` says what that costs. */
export type Tolerance = <Result>(read: () => Result, otherwise: Result, loss: string) => Result;

/** A library repeats a predicate in thousands of solutions, so each is warned of once. */
export function tolerance(warn: (message: string) => void): Tolerance {
  const warned = new Set<string>();
  return (read, otherwise, loss) => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UnknownName)) throw error;
      if (!warned.has(error.reason)) warn(`${error.message}; ${loss}`);
      warned.add(error.reason);
      return otherwise;
    }
  };
}
