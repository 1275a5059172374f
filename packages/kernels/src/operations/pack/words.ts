/** Which weights a packed word holds, for portable kernels. */
import type { Value } from "../../toolkit/portable/value.js";

/** The depth within its tile at which a word starts. It is one of the 16 that a pair of rows has of a run. */
export function firstDepth(run: Value, word: Value, bits: number): Value {
  const [lane, ofLane] = [word.shiftedRight(2), run.times(4).plus(word.and(3))];
  return ofLane.times(64 / bits).plus(lane.times(2));
}

/** How far a word's number lies from its first. */
export function placeInWord(number: number, bits: number): { row: number; depth: number } {
  const perHalf = 16 / bits;
  const depth = 8 * Math.floor((number % perHalf) / 2) + Math.floor(number / perHalf);
  return { row: number % 2, depth };
}
