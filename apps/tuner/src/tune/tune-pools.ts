import {
  correcting,
  isVendors,
  type TuneOptions,
  type Tuning,
  timingTables,
  tune,
} from "@kernelpick/autotune";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { learnSelector, type Selector } from "@kernelpick/selector";
import type { DevicePool } from "../device-pool.js";

/** One kind of device's result, with its stored trials. */
export interface DeviceTuning {
  readonly tuning: Tuning;
  readonly trials: readonly Trial[];
  /** Why its workers could not be reached to the end, if so. */
  readonly loss?: Error;
}

/** Tunes each kind of device by itself, all at once. */
export function tunePools(
  pools: readonly DevicePool[],
  options: Omit<TuneOptions, "runners">,
): Promise<DeviceTuning[]> {
  return Promise.all(
    pools.map(async ({ runners, lost, outage, onTrial }): Promise<DeviceTuning> => {
      const signal = AbortSignal.any([options.signal, lost].filter((of) => of !== undefined));
      const tuning = await tune({
        ...options,
        runners,
        signal,
        onTrial(trial): void {
          options.onTrial?.(trial);
          onTrial?.(trial);
        },
      });
      // The budget may run out before the patience does.
      const loss: Error | undefined = lost?.reason ?? outage?.();
      const { device, cache, between } = tuning;
      const trials = await options.store.find({ device, cache, between });
      return { tuning, trials, loss };
    }),
  );
}

/** One selector for all the devices, or none if kernels were tried and all of them failed. */
export function selectorForAll(
  tunings: readonly DeviceTuning[],
  {
    families,
    maxKernels,
    seed,
    vendor,
  }: Pick<TuneOptions, "families" | "maxKernels" | "seed" | "vendor">,
): Selector | null {
  const measured = tunings.filter(({ tuning }) =>
    tuning.problems.some(({ micros }) => micros !== null),
  );
  const problems = tunings.flatMap(({ tuning }) => tuning.problems);
  if (measured.length === 0 && problems.some(({ status }) => status === "failed")) return null;
  const [first] = measured.length > 0 ? measured : tunings;
  if (measured.length <= 1) return first?.tuning.selector ?? null;
  const counts = new Map(first?.tuning.problems.map(({ key, count }) => [key, count]));
  const trials = measured
    .flatMap((device) => device.trials)
    .filter(({ kernel }) => vendor || !isVendors(kernel));
  const tables = timingTables(trials, { families, counts });
  // The budget is spent by now, so this is learnt quickly.
  const options = { families, maxKernels, seed, effort: 0.3 };
  return learnSelector(tables, { ...options, refine: correcting(tables, options) }).selector;
}
