import type { DescribeChoice } from "@kernelpick/decision-tree";
import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { type DescribedTable, hasRole } from "./timing-table.js";

/** A kernel's tile along each size, from parameters such as `tileM`, `BLOCK_M` or `m`; else 0. */
export function tileOf({ parameters = {} }: SelectorKernel, sizes: readonly string[]): number[] {
  return sizes.map((size) => {
    const [, extent] =
      Object.entries(parameters).find(
        ([name]) =>
          name.replace(/^(tile|block)_?(size)?_?/i, "").toLowerCase() === size.toLowerCase(),
      ) ?? [];
    return typeof extent === "number" && extent > 0 ? extent : 0;
  });
}

/** Each kernel's variant and parameters as numbers. What a kernel lacks is NaN. */
function parameterRows(kernels: readonly SelectorKernel[]): number[][] {
  const records = kernels.map(
    ({ variant, parameters }) =>
      new Map<string, FieldValue>([
        ...Object.entries(parameters ?? {}),
        [" variant", variant ?? ""],
      ]),
  );
  const names = [...new Set(records.flatMap((record) => [...record.keys()]))];
  const columns = names.map((name) => {
    const values = records.map((record) => record.get(name));
    return values.map((value) =>
      typeof value === "string" ? values.indexOf(value) : Number(value ?? -1),
    );
  });
  return kernels.map((_, at) => columns.map((column) => column[at] as number));
}

/**
 * Tells the learner of a kernel's parameters, and of how its tiles cover a problem and fill the
 * device. The key must start with the table's sizes.
 */
export function describeKernels(
  kernels: readonly SelectorKernel[],
  { sizes, device, schema }: DescribedTable,
): DescribeChoice {
  const parameters = parameterRows(kernels);
  const tiles = kernels.map((kernel) => tileOf(kernel, sizes));
  const tiled = sizes.map((_, axis) => tiles.some((tile) => tile[axis] !== 0));
  const spread = sizes.map((size) => !hasRole(schema, size, "reduced"));
  const units = device.computeUnits ?? 1;
  return (key, choice) => {
    const traits = (parameters[choice] as number[]).slice();
    if (!tiled.includes(true)) return traits;
    const tile = tiles[choice] as number[];
    let [groups, area, fill, edges, depth] = [1, 1, 1, 0, 1];
    for (let axis = 0; axis < sizes.length; axis++) {
      const size = key[axis] as number;
      if (!tiled[axis]) {
        if (spread[axis]) groups *= size;
        continue;
      }
      const extent = tile[axis] as number;
      const count = extent && Math.ceil(size / extent);
      const covered = count && size / (count * extent);
      traits.push(count, covered);
      if (spread[axis]) {
        groups *= count;
        area *= extent;
        fill *= covered;
        edges += extent;
      } else depth *= extent;
    }
    // A tile's edges times its depth is what it loads at each step.
    traits.push(groups, area, fill, edges * depth);
    if (units > 1) traits.push(groups && groups / (Math.ceil(groups / units) * units));
    return traits;
  };
}
