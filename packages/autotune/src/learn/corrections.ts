/** For each region of shapes, the kernels worth estimating there, and how far their estimates are off. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { builtInFamilies, type Family, seededRandom } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { Correction, Selector, TimingTable } from "@kernelpick/selector";
import { Catalog } from "../catalog.js";
import { findFamily } from "../family-of.js";
import { guarding } from "../policy.js";
import { Area } from "./area.js";
import { editTrees, withRegions } from "./edit-trees.js";
import { Evidence } from "./evidence.js";
import { regionsOf } from "./regions.js";
import { ShapeSampler } from "./shape-sampler.js";
import { rowsIn } from "./timing-tables.js";

interface CorrectionOptions {
  readonly families?: readonly Family[];
  /** A limit on kernels is one on what has to be compiled, so with one, corrections name no others. */
  readonly maxKernels?: number;
  readonly effort?: number;
}

/** @internal Adds corrections to the trees that the estimates guard, and that serve one device alone. */
export function withCorrections(
  selector: Selector,
  tables: readonly TimingTable[],
  { families = builtInFamilies, maxKernels, effort = 1 }: CorrectionOptions,
): Selector {
  const leeways = { ...selector.leeways };
  const corrected = editTrees(selector, (tree, op, enlist, predicate) => {
    const [table, ...others] = tables.filter(
      (of) =>
        of.op === op &&
        of.rows.some((row) => holds(predicate, { ...row.problem, device: of.device })),
    );
    const family = table && findFamily(table.op, families);
    if (!table?.leeway || !family || others.length > 0) return tree;
    // The factors hold all the caution that is needed.
    leeways[table.op] = 1;
    const evidence = new Evidence(table, family, selector.kernels, maxKernels !== undefined);
    const { perProblem, perEffort, least, perArea } = guarding.regions;
    const affordable = (perEffort * effort * table.rows.length) / rowsIn(tables);
    const count = Math.min(perProblem * table.rows.length, Math.max(least, affordable));
    const expected =
      table.expected ?? drawnAround(table, family, count * guarding.witnesses.perArea);
    const problems = [...expected, ...table.rows.map(({ problem }) => problem)];
    const { regions, areas, ...cuts } = regionsOf(problems, table.sizes, count, count / perArea);

    const models = new Map([...new Set(areas)].map((area) => [area, new Area(area, evidence)]));
    const leaves = regions.map((region, at) => {
      const factors = (models.get(areas[at] as readonly Problem[]) as Area).correctionsOn(region);
      return [...factors].map(
        ([kernel, factor]): Correction => [enlist(kernel), +factor.toPrecision(4)],
      );
    });
    return withRegions(tree, cuts, leaves);
  });
  return { ...corrected, ...(selector.leeways && { leeways }) };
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
