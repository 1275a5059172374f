import { builtInFamilies, type Random, seededRandom } from "@kernelpick/kernels";
import { Catalog } from "../catalog.js";
import type { Setting } from "../kernel-space.js";
import { type TimingMode, timingModeOn } from "../measure/timing-mode.js";
import type { Entrant, Runner } from "../runner/runner.js";
import { History } from "./history.js";
import { TrialCost } from "./trial-cost.js";
import type { TuneOptions } from "./tuning.js";

/** What the phases of one tuning run share. Times are those of `performance.now()`. */
export interface Run extends Setting {
  /** All on the same kind of device. */
  readonly runners: readonly [Runner, ...Runner[]];
  readonly history: History;
  readonly trialCost: TrialCost;
  readonly mode: TimingMode;
  readonly random: Random;
  readonly budgetMilliseconds: number;
  /** When the budget ends. */
  readonly deadline: number;
  /** Aborts when the user interrupts, or when the budget ends. */
  readonly signal: AbortSignal;
}

/** Measures the device's ceilings, and takes up the stored trials of the problems' operations. */
export async function startRun(options: TuneOptions, signal: AbortSignal): Promise<Run> {
  const { runners, store, deterministic = false } = options;
  const budgetMilliseconds = 1000 * options.budgetSeconds;
  const deadline = performance.now() + budgetMilliseconds;
  const { device } = runners[0];
  const setting: Setting = {
    device,
    ceilings: await runners[0].ceilings(),
    catalog: new Catalog(options.families ?? builtInFamilies),
    vendorMayWin: Boolean(options.vendor) && !deterministic,
    admits: (entrant: Entrant) => !deterministic || ("source" in entrant && entrant.deterministic),
  };
  const mode = timingModeOn(device, options);
  const history = new History(store, setting, mode, options.onTrial);
  for (const op of new Set(options.problems.map(({ problem }) => problem.op))) {
    await history.load(op);
  }
  return {
    ...setting,
    runners,
    history,
    trialCost: new TrialCost(device, setting.ceilings, mode.cache),
    mode,
    random: seededRandom(options.seed ?? 1),
    budgetMilliseconds,
    deadline,
    signal,
  };
}
