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

export interface Region {
  readonly problems: readonly Problem[];
  readonly cut: Cut | undefined;
}

export type Cuts = Pick<TreeLibrary, "features" | "splits">;

/** Problems of other types or layouts, or with a size that is less aligned, lie this far apart. */
const octaves = { kind: 4, alignment: 1 };
const alignment = 8;
const leastProblems = 6;
/** A cut gains this share for each factor of two in the size at which it is made. */
const roundnessBonus = 0.15;

/** Regions that can be cut further, one by one. */
export class Partition {
  readonly whole: Region;
  readonly #axes: readonly Axis[];
  readonly #halves = new Map<Region, readonly [atMost: Region, above: Region]>();

  /** There must be at least one problem. */
  constructor(problems: readonly Problem[], sizes: readonly string[]) {
    this.#axes = axesOf(problems, sizes);
    this.whole = this.#regionOf(problems);
  }

  /** Cuts a region into at most so many, and gives those, the most crowded first. */
  divide(region: Region, most: number): Region[] {
    const parts = [region];
    // Halving a crowded region gains more than its small distances say.
    const urgency = ({ cut, problems }: Region): number => (cut?.gain ?? 0) * problems.length;
    while (parts.length + 1 <= most) {
      const [widest] = parts.sort((first, second) => urgency(second) - urgency(first));
      if (!widest?.cut) break;
      parts.splice(0, 1, ...this.#halve(widest, widest.cut));
    }
    return parts.sort((first, second) => second.problems.length - first.problems.length);
  }

  /** The cuts so far as a tree, with the region at each leaf. */
  tree(): Cuts & { regions: Region[] } {
    const splits: TreeLibrary["splits"][number][] = [];
    const regions: Region[] = [];
    const place = (region: Region): number => {
      const halves = this.#halves.get(region);
      if (!region.cut || !halves) return -regions.push(region);
      const at = splits.length++;
      const [atMost, above] = halves.map(place) as [number, number];
      splits[at] = { feature: region.cut.axis, threshold: region.cut.threshold, atMost, above };
      return at;
    };
    place(this.whole);
    const used = [...new Set(splits.map(({ feature }) => feature))];
    return {
      features: used.map((axis) => (this.#axes[axis] as Axis).feature),
      splits: splits.map((split) => ({ ...split, feature: used.indexOf(split.feature) })),
      regions,
    };
  }

  #halve(region: Region, { axis, threshold }: Cut): readonly Region[] {
    const { read } = this.#axes[axis] as Axis;
    const side = (isAbove: boolean): Region =>
      this.#regionOf(region.problems.filter((problem) => read(problem) > threshold === isAbove));
    const halves = [side(false), side(true)] as const;
    this.#halves.set(region, halves);
    return halves;
  }

  #regionOf(problems: readonly Problem[]): Region {
    return { problems, cut: bestCut(problems, this.#axes) };
  }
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
  if (length < 2 * leastProblems) return undefined;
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
