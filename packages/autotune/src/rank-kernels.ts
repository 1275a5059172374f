import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy, type Trial } from "@kernelpick/kernel-cache-nearest";
import type { Family } from "@kernelpick/kernels";
import { Catalog } from "./catalog.js";
import { freshTrials } from "./freshness.js";
import { Standings } from "./standings.js";

/**
 * For each problem's key, the family's kernels that passed on one device, fastest first.
 * @internal
 */
export function rankKernels(
  trials: readonly Trial[],
  family: Family,
  device: DeviceInfo,
): Map<string, { name: string; micros: number }[]> {
  const own = trials.filter(({ kernel }) => kernel.family === family.name);
  const fresh = freshTrials(own, family, device, new Catalog([family]));
  return new Map(
    [...groupBy(fresh, ({ problem }) => problem)].map(([key, itsTrials]) => {
      const standings = new Standings();
      for (const trial of itsTrials) standings.add(trial);
      return [key, standings.ranking()];
    }),
  );
}
