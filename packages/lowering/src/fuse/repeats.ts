import { Numbering } from "../graph/numbering.js";
import type { Pattern } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";

/** Computes once what a model computes several times, as each layer does its mask. */
export function repeats(): Pattern {
  const numbering = new Numbering();
  const firsts = new Map<number, Value>();
  return (value) => {
    const number = numbering.numberOf(value);
    if (!firsts.has(number)) firsts.set(number, value);
    return firsts.get(number);
  };
}
