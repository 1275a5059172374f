/** On a GPU, a tree comes with corrections to the estimates, by which the runtime then chooses. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, seededRandom } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type {
  Correction,
  Feature,
  LearntTree,
  RefineTree,
  SelectorKernel,
  TimingTable,
} from "@kernelpick/selector";
import { Catalog } from "../catalog.js";
import { findFamily } from "../family-of.js";
import { guarding } from "../policy.js";
import { type Allowance, type CorrectedRegions, correctRegions } from "./corrected-regions.js";
import { distil } from "./distil.js";
import { Evidence } from "./evidence.js";
import { ShapeSampler } from "./shape-sampler.js";
import { rowsIn } from "./timing-tables.js";
import { Witnesses } from "./witnesses.js";

interface CorrectionOptions {
  readonly families?: readonly Family[];
  /** A limit on kernels is one on what has to be compiled, so with one, corrections name no others. */
  readonly maxKernels?: number;
  /** The effort and the time are shared among the tables, by their rows. */
  readonly effort?: number;
  readonly milliseconds?: number;
  /** With it, a tree is distilled from its corrections on such shapes, and not learnt from timings. */
  readonly sampler?: ShapeSampler;
}

/** @internal Adds corrections to the trees of those tables that the estimates guard. */
export function correcting(tables: readonly TimingTable[], options: CorrectionOptions): RefineTree {
  const { families = builtInFamilies, maxKernels, sampler } = options;
  const { effort = 1, milliseconds = Infinity } = options;
  return (table, learn) => {
    const family = findFamily(table.op, families);
    // The estimates only ever choose against an untuned choice.
    const isGuarded =
      table.leeway && table.rows.some(({ problem }) => table.untunedChoice?.(problem));
    if (!family || !isGuarded) return learn();
    const share = table.rows.length / rowsIn(tables);
    const start = performance.now();
    const allowance = (part: number): Allowance => ({
      effort: share * effort,
      end: start + part * share * milliseconds,
    });
    if (sampler) {
      const corrected = correct(table, family, allowance(guarding.correctingShare));
      return withCorrections(distil(table, corrected, sampler, allowance(1)), corrected);
    }
    const tree = learn();
    const compiled = [...table.lastResorts, ...tree.kernels.map(({ name }) => name)];
    const only = maxKernels === undefined ? undefined : new Set(compiled);
    return withCorrections(tree, correct(table, family, allowance(1), only));
  };
}

function correct(
  table: TimingTable,
  family: Family,
  { effort, end }: Allowance,
  only?: ReadonlySet<string>,
): CorrectedRegions {
  const { perProblem, perEffort, least, drawnForEach } = guarding.areas;
  const areas = Math.min(perProblem * table.rows.length, Math.max(least, perEffort * effort));
  const expected = table.expected ?? drawnAround(table, family, areas * drawnForEach);
  return correctRegions(
    [...expected, ...table.rows.map(({ problem }) => problem)],
    new Evidence(table, new Witnesses(table, family), only),
    { areas, end },
  );
}

/** A store does not say which shapes its workload expects, so they are taken to lie around its own. */
function drawnAround({ device, rows }: TimingTable, family: Family, count: number): Problem[] {
  const setting = {
    device: device as DeviceInfo,
    catalog: new Catalog([family]),
    random: seededRandom(1),
  };
  return new ShapeSampler(setting, rows, []).drawMany(count, Infinity);
}

/** The regions' cuts read the tree's features, so it gains those that it lacks, and the kernels too. */
function withCorrections(tree: LearntTree, corrected: CorrectedRegions): LearntTree {
  const features = [...new Set([...tree.library.features, ...corrected.features])];
  const splits = corrected.splits.map((split) => ({
    ...split,
    feature: features.indexOf(corrected.features[split.feature] as Feature),
  }));
  const kernels = [...tree.kernels];
  const positions = new Map(kernels.map(({ name }, position) => [name, position]));
  function positionOf(kernel: SelectorKernel): number {
    if (!positions.has(kernel.name)) positions.set(kernel.name, kernels.push(kernel) - 1);
    return positions.get(kernel.name) as number;
  }
  const leaves = corrected.regions.map(({ factors }) =>
    [...factors].map(([of, factor]): Correction => [positionOf(of), +factor.toPrecision(4)]),
  );
  const library = { ...tree.library, features, corrections: { splits, leaves } };
  return { ...tree, kernels, library };
}
