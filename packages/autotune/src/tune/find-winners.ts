import { type Final, finalsMilliseconds, runFinals } from "./finals.js";
import { spreadWinners } from "./portfolio.js";
import type { Run } from "./run.js";
import { searchPhase } from "./search-phase.js";
import type { Target } from "./target.js";
import type { Timetable } from "./timetable.js";
import type { TuneOptions } from "./tuning.js";
import { tryVendorKernels } from "./vendor-trials.js";

/** Searches the problems, tries their winners on each other, and races the finalists. */
export async function findWinners(
  run: Run,
  targets: readonly Target[],
  timetable: Timetable,
  { strategy = "default", vendor, deterministic, onPhase }: TuneOptions,
): Promise<Map<Target, Final>> {
  const { earliestSearchEnd, finalsEnd, lastTrial } = timetable;
  const vendorMayWin = Boolean(vendor) && !deterministic;
  const comparisons = Number(targets.length > 1) + Number(vendorMayWin);
  const comparing = comparisons * timetable.comparingMilliseconds;
  const finalsStart = (admitted: readonly Target[]): number =>
    finalsEnd - finalsMilliseconds(admitted) / run.runners.length;

  onPhase?.("searching");
  const searched = await searchPhase(run, targets, {
    milliseconds: finalsEnd - performance.now() - comparing,
    end: (admitted) => Math.max(earliestSearchEnd, finalsStart(admitted) - comparing),
    strategy,
  });
  onPhase?.("comparing");
  if (vendorMayWin) await tryVendorKernels(run, searched, finalsEnd);
  await spreadWinners(run, searched, finalsStart(searched));
  onPhase?.("confirming");
  return runFinals(run, searched, vendorMayWin, lastTrial);
}
