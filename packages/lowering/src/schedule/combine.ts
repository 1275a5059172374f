/* Joins lazy tensors of one size into a single formula. */
import { entry, isSame, isSameShape, repeated } from "../extents.js";
import { type Axis, groupAxes, type Lazy, type Leaf, mergeAxes } from "./lazy.js";

/** What one `elementwise` step can take, with room in its formula for a few more calls. */
const most = { buffers: 7, leaves: 12, characters: 2000, depth: 100 };

/** Both lists of axes, split until they are the same, with the strides of both. */
function zipAxes(a: Lazy, b: Lazy): Axis[] | undefined {
  const [fewer, more] = [a.leaves.length, b.leaves.length];
  if (more === 0) return [...a.axes];
  if (fewer === 0) return [...b.axes];
  const extentsOf = (axes: readonly Axis[]): Axis["extent"][] => axes.map((axis) => axis.extent);
  const isAligned = isSameShape(extentsOf(a.axes), extentsOf(b.axes));
  const [left, right] = isAligned ? [a.axes, b.axes] : [mergeAxes(a.axes), mergeAxes(b.axes)];
  const fine = right.length === 0 ? left : groupAxes(left, extentsOf(right), fewer)?.flat();
  const matching = fine && groupAxes(right, extentsOf(fine), more);
  if (!fine || !matching?.every((group) => group.length <= 1)) return undefined;
  return fine.map(({ extent, strides }, axis) => ({
    extent,
    strides: [...strides, ...(matching[axis]?.[0]?.strides ?? repeated(0, more))],
  }));
}

const renumbered = (formula: string, numberOf: (leaf: number) => number): string =>
  formula.replace(/\$(\d+)/g, (_, leaf: string) => `$${numberOf(Number(leaf))}`);

function isSameLeaf(a: Leaf, b: Leaf): boolean {
  const [first, second] = [a, b].map(({ chosen }) => (chosen ? [chosen.count, chosen.step] : []));
  return (
    a.storage === b.storage && isSame(a.offset, b.offset) && isSameShape(first ?? [], second ?? [])
  );
}

/** Keeps one of each set of leaves that read the same elements. */
function withoutTwins({ formula, leaves, axes }: Lazy): Lazy {
  const firsts = leaves.map((leaf, index) =>
    leaves.findIndex(
      (other, at) =>
        isSameLeaf(leaf, other) &&
        axes.every(({ strides }) => isSame(entry(strides, index), entry(strides, at))),
    ),
  );
  const kept = [...new Set(firsts)];
  return {
    formula: renumbered(formula, (leaf) => kept.indexOf(entry(firsts, leaf))),
    leaves: kept.map((leaf) => entry(leaves, leaf)),
    axes: axes.map(({ extent, strides }) => ({
      extent,
      strides: kept.map((leaf) => entry(strides, leaf)),
    })),
  };
}

/** The parts side by side, under a formula made of theirs; undefined if their axes do not line up. */
export function zip(
  parts: readonly Lazy[],
  write: (formulas: string[]) => string,
): Lazy | undefined {
  let whole = entry(parts, 0);
  const formulas = [whole.formula];
  for (const part of parts.slice(1)) {
    const axes = zipAxes(whole, part);
    if (!axes) return undefined;
    const before = whole.leaves.length;
    formulas.push(renumbered(part.formula, (leaf) => leaf + before));
    whole = { formula: "", leaves: [...whole.leaves, ...part.leaves], axes };
  }
  return { ...whole, formula: write(formulas) };
}

/** As `zip`, if one step can compute the result. */
export function combine(
  parts: readonly Lazy[],
  write: (formulas: string[]) => string,
): Lazy | undefined {
  const zipped = zip(parts, write);
  if (!zipped) return undefined;
  const lazy = withoutTwins(zipped);
  const fits =
    lazy.leaves.length <= most.leaves &&
    lazy.leaves.filter((leaf) => leaf.storage).length <= most.buffers &&
    lazy.formula.length <= most.characters &&
    lazy.formula.split("(").length <= most.depth;
  return fits ? lazy : undefined;
}
