import type { Random } from "../../random.js";
import { roundTo } from "../../storage.js";
import type { ValueType } from "./operands.js";

/** The value at one place of a line, where `share` runs from 0 at its start to 1 at its end. */
type Draw = (random: Random, share: number, type: ValueType) => number;

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws from a list, so that every value occurs many times. */
function among(values: readonly number[]): Draw {
  return (random) => values[Math.floor(random() * values.length)] as number;
}

/** Puts one of the `values` in place of about every hundredth random one. */
function sprinkled(values: readonly number[]): Draw {
  const special = among(values);
  return (random, share, type) =>
    random() < 0.01 ? special(random, share, type) : 2 * random() - 1;
}

/** Hardware that flushes subnormal numbers to zero would take multiples of these for ties. */
const leastPositive = { f32: 2 ** -149, bf16: 2 ** -133, f16: 2 ** -24 };

/** The kinds of line that kernels are checked on. Those that find the most faults come first. */
const draws = {
  random: normal,
  ties: among([-1.5, -1, 0.25, 1, 1.5]),
  NaNs: sprinkled([Number.NaN]),
  ascending: (_, share) => 8 * share - 4,
  constant: () => -2.5,
  descending: (_, share) => 4 - 8 * share,
  infinities: sprinkled([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]),
  "signed zeros": (random) => (random() < 0.5 ? 0 : -0),
  "only NaNs": () => Number.NaN,
  extremes: among([Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]),
  subnormals: (random, _, type) => Math.round(40 * random() - 20) * leastPositive[type],
} satisfies Record<string, Draw>;

export type LineKind = keyof typeof draws;

export const lineKinds: readonly LineKind[] = Object.keys(draws) as LineKind[];

/** Fills a line with values that are exact in the type. */
export function drawLine(
  line: Float32Array,
  kind: LineKind,
  type: ValueType,
  random: Random,
): void {
  const draw: Draw = draws[kind];
  const bits = new Uint32Array(line.buffer, line.byteOffset, line.length);
  for (let index = 0; index < line.length; index++) {
    const value = draw(random, index / line.length, type);
    // NaNs of either sign and any payload are one value, and a comparison of bits must say so too.
    if (Number.isNaN(value)) bits[index] = 0x7fc00000 | ((2 ** 32 * random()) & 0x8000ffff);
    else line[index] = type === "f32" ? value : roundTo(type, value);
  }
}
