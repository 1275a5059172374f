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
  const { length, rows = 1, real = false } = given;
  for (const [name, value] of Object.entries({ length, rows })) {
    if (!Number.isInteger(value) || value < 1 || value > maximumLength) {
      throw new PlanError(
        `an FFT's ${name} must be a whole number from 1 to ${maximumLength} (2^27), not ${value}`,
      );
    }
  }
  return { length, rows, real };
}
