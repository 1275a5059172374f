import { InterchangeError } from "./interchange-error.js";

/**
 * The most that a file may hold, before or after it is unzipped.
 * @internal
 */
export const maxFileBytes = 500 * 2 ** 20;
export const maxRows = 2_000_000;
export const maxParameters = 256;
/** Longer than any kernel runs, in milliseconds. Old Kernel Tuner files mark a failure with 1e20. */
export const maxTime = 1e15;

export function checkCount(count: number, limit: number, things: string): void {
  if (count > limit) throw new InterchangeError(`it has more than ${limit} ${things}`);
}
