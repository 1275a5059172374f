/** The longest axis that can be planned. */
export const maximumLength: number = 2 ** 27;

/** What to plan. */
export interface Transform {
  /** Along the contiguous axis; of a real transform, the length of the real signal. */
  readonly length: number;
  /** The length along the second axis. The default, 1, means one dimension. */
  readonly rows?: number;
  /** Whether the signal is real. The default is complex. */
  readonly real?: boolean;
}

/** A transform that cannot be planned, or text that is not a plan. */
export class PlanError extends Error {
  override readonly name = "PlanError";
  /** Tells this apart from a fault of the program. */
  readonly badInput = true;
}

/** Fills in the defaults, and refuses lengths that have no plan. */
export function checkTransform(transform: Transform | number): Required<Transform> {
  const given = typeof transform === "number" ? { length: transform } : transform;
  // Lists and text have a length too, which is not what their caller means.
  if (typeof given !== "object" || given === null || Symbol.iterator in given) {
    throw new PlanError("a transform is a length, or an object such as { length: 64, rows: 64 }");
  }
  const { length, rows = 1, real = false } = given;
  if (typeof real === "string") throw new PlanError(`real must be true or false, not "${real}"`);
  for (const [name, value] of Object.entries({ length, rows })) {
    if (!Number.isInteger(value) || value < 1 || value > maximumLength) {
      throw new PlanError(
        `an FFT's ${name} must be a whole number from 1 to ${maximumLength} (2^27), not ${typeof value === "string" ? `"${value}"` : value}`,
      );
    }
  }
  return { length, rows, real };
}
