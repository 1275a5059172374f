import { add, constantOf, multiply, termsOf } from "./arithmetic.js";
import { essential, flatten, isAtMost, maximum, minimum } from "./comparison.js";
import { type Atom, type Extent, fromAtom, highOf, isSame, lowOf } from "./expression.js";

/** A minimum with a number, as a slice of a table of fixed size has. */
const isCapped = ({ kind, operands }: Atom): boolean =>
  kind === "min" && lowOf(operands.at(-1) ?? 0) > 1;

/**
 * Whether `slice` is the length of a slice of a table, such as of positions, that is `length`
 * unless the table ends first. Such a slice is assumed not to lie wholly past the end: allowing
 * for that would double a transformer's expressions at every layer.
 */
function isSliceOfLength(slice: Extent, length: Extent): boolean {
  if (!termsOf(slice).some(({ atoms }) => atoms.some(isCapped))) return false;
  const lift = (atom: Atom): Extent =>
    isCapped(atom) ? minimum(...atom.operands.slice(0, -1)) : fromAtom(atom);
  const uncapped = termsOf(slice)
    .map(({ coefficient, atoms }) => atoms.map(lift).reduce(multiply, coefficient))
    .reduce(add, constantOf(slice));
  return isSame(uncapped, length) && isAtMost(slice, length);
}

/** Whether broadcasting gives `kept`, which holds if `other` is 1 whenever `kept` is. */
const absorbs = (kept: Extent, other: Extent): boolean =>
  lowOf(kept) > 1 || highOf(kept) < 1 || isSame(kept, other) || isSliceOfLength(other, kept);

/** The extent that compatible extents broadcast to. Not their maximum, since 1 with 0 gives 0. */
export function broadcastExtents(...extents: Extent[]): Extent {
  const fixed = extents.find((extent) => typeof extent === "number" && extent !== 1);
  if (fixed !== undefined) return fixed;
  const stretching = extents.includes(1)
    ? extents.filter((extent) => !absorbs(1, extent))
    : extents;
  if (stretching.length < 2) return stretching[0] ?? 1;
  const operands = essential(flatten("broadcast", stretching), absorbs);
  if (operands.length === 1) return operands[0] as Extent;
  if (operands.every((operand) => lowOf(operand) >= 1)) return maximum(...operands);
  return fromAtom({
    kind: "broadcast",
    text: `broadcast(${operands.join(", ")})`,
    operands,
    rebuild: broadcastExtents,
    low: 0,
    high: Math.max(...operands.map(highOf)),
  });
}
