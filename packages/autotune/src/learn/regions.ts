/** Cuts the problems that a selector expects into compact regions, as a k-d tree does. */
import type { Problem } from "@kernelpick/problem-key";
import type { TreeLibrary } from "@kernelpick/selector";

/** An expression that a cut compares, and how far apart its values put two problems, in octaves. */
interface Axis {
  readonly feature: string;
  read(problem: Problem): number;
  octavesOf(value: number): number;
}

interface Cut {
  readonly axis: number;
  readonly threshold: number;
  /** The squared distances that it takes away. */
  readonly gain: number;
}

interface Node {
  readonly problems: readonly Problem[];
  readonly area: readonly Problem[];
  readonly cut: Cut | undefined;
  sides?: readonly [atMost: Node, above: Node];
}

/** Problems of other types or layouts, or with a size that is less aligned, lie this far apart. */
const octaves = { kind: 4, alignment: 1 };
const alignment = 8;
const leastProblems = 6;
/** A cut gains this share for each factor of two in the size at which it is made. */
const roundnessBonus = 0.15;

interface Regions extends Pick<TreeLibrary, "features" | "splits"> {
  /** The problems of each. */
  readonly regions: (readonly Problem[])[];
  /** For each region, the problems of the area that it was cut from. */
  readonly areas: (readonly Problem[])[];
}

/** At most `most` regions, in at most `mostAreas` areas. There must be at least one problem. */
export function regionsOf(
  problems: readonly Problem[],
  sizes: readonly string[],
  most: number,
  mostAreas: number = most,
): Regions {
  const axes = axesOf(problems, sizes);
  const nodeOf = (own: readonly Problem[], area = own): Node => ({
    problems: own,
    area,
    cut: bestCut(own, axes),
  });
  const root = nodeOf(problems);
  const open = [root];
  // Halving a crowded region gains more than its small distances say.
  const urgency = ({ cut, problems: own }: Node): number => (cut?.gain ?? 0) * own.length;
  while (open.length < most) {
    const node = open.sort((first, second) => urgency(second) - urgency(first)).shift() as Node;
    const area = open.length + 2 > mostAreas ? node.area : undefined;
    if (!node.cut) break;
    const { axis, threshold } = node.cut;
    const side = (isAbove: boolean): Node =>
      nodeOf(
        node.problems.filter((of) => (axes[axis] as Axis).read(of) > threshold === isAbove),
        area,
      );
    node.sides = [side(false), side(true)];
    open.push(...node.sides);
  }

  const splits: TreeLibrary["splits"][number][] = [];
  const leaves: Node[] = [];
  function place(node: Node): number {
    const { cut, sides } = node;
    if (!cut || !sides) return -leaves.push(node);
    const at = splits.length++;
    const [atMost, above] = sides.map(place) as [number, number];
    splits[at] = { feature: cut.axis, threshold: cut.threshold, atMost, above };
    return at;
  }
  place(root);
  const used = [...new Set(splits.map(({ feature }) => feature))];
  return {
    features: used.map((axis) => (axes[axis] as Axis).feature),
    splits: splits.map((split) => ({ ...split, feature: used.indexOf(split.feature) })),
    regions: leaves.map((leaf) => leaf.problems),
    areas: leaves.map(({ area }) => area),
  };
}

function axesOf(problems: readonly Problem[], sizes: readonly string[]): Axis[] {
  const test = (feature: string, apart: number, holds: (problem: Problem) => boolean): Axis => ({
    feature,
    read: (problem) => Number(holds(problem)),
    octavesOf: (value) => apart * value,
  });
  const kinds = Object.entries(problems[0] ?? {})
    .filter(([field, value]) => typeof value !== "number" && problems.every((of) => field in of))
    .flatMap(([field]) => {
      const values = [...new Set(problems.map((problem) => problem[field]))];
      return (values.length > 1 ? values : []).map((value) => {
        const feature = typeof value === "string" ? `${field} == ${JSON.stringify(value)}` : field;
        const wanted = typeof value === "string" ? value : true;
        return test(feature, octaves.kind, (problem) => problem[field] === wanted);
      });
    });
  const ofSizes = sizes.flatMap((size): Axis[] => [
    {
      feature: size,
      read: (problem) => Number(problem[size]),
      octavesOf: (value) => Math.log2(Math.max(1, value)),
    },
    test(
      `${size} % ${alignment} == 0`,
      octaves.alignment,
      (of) => Number(of[size]) % alignment === 0,
    ),
  ]);
  return [...new Map([...ofSizes, ...kinds].map((axis) => [axis.feature, axis])).values()];
}

function bestCut(problems: readonly Problem[], axes: readonly Axis[]): Cut | undefined {
  const { length } = problems;
  let best: Cut | undefined;
  for (const [axis, { read, octavesOf }] of axes.entries()) {
    const values = Float64Array.from(problems, read).sort();
    const total = values.reduce((sum, value) => sum + octavesOf(value), 0);
    let below = 0;
    for (let count = 1; count <= length - leastProblems; count++) {
      const [low, high] = [values[count - 1] as number, values[count] as number];
      below += octavesOf(low);
      if (low === high || count < leastProblems) continue;
      const edge = roundestIn(low, high);
      const gain =
        (below ** 2 / count + (total - below) ** 2 / (length - count) - total ** 2 / length) *
        (1 + roundnessBonus * Math.log2(edge & -edge || 1));
      if (gain > (best?.gain ?? 0)) best = { axis, threshold: edge + 0.5, gain };
    }
  }
  return best;
}

/** The multiple of the greatest power of two from `low` on, and below `high`. Tiles end at such sizes. */
function roundestIn(low: number, high: number): number {
  let step = 1;
  while (step < high && 2 * step * Math.ceil(low / (2 * step)) < high) step *= 2;
  return step * Math.ceil(low / step);
}
