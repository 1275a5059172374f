/** Shows kernels by what was tuned. What a problem specialises is in the problem's own text. */
import { rankKernels } from "@kernelpick/autotune";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { kernelName, tunedPart } from "@kernelpick/kernels";
import { formatMicros, formatShare } from "../figures.js";
import { printLines, printTable } from "../output.js";
import type { OwnKernels } from "../own-kernels.js";
import type { DeviceTuning } from "./tune-pools.js";

const mostProblems = 5;
const mostConfigurations = 5;

/** Gives a kernel's name with only its tuned parameters. */
export function kernelLabels(
  trials: readonly Trial[],
  { families }: OwnKernels,
): (name: string) => string {
  const kernels = new Map(trials.map(({ kernel }) => [kernel.name, kernel]));
  return (name) => {
    const kernel = kernels.get(name);
    const family = families.find((each) => each.name === kernel?.family);
    if (!kernel || !family?.variants.some((each) => each.name === kernel.variant)) return name;
    return kernelName(family.name, tunedPart(family, kernel));
  };
}

/** Whoever tunes one kernel of their own wants to see its runners-up too. */
export function printBestConfigurations({ tuning, trials }: DeviceTuning, own: OwnKernels): void {
  const [family] = own.families;
  if (!family || own.modules.length !== 1) return;
  const rankings = rankKernels(trials, family, tuning.device);
  const labelOf = kernelLabels(trials, own);
  const ranked = tuning.problems.filter(({ key }) => rankings.get(key)?.length);
  for (const { key } of ranked.slice(0, mostProblems)) {
    const best = rankings.get(key)?.slice(0, mostConfigurations) ?? [];
    printLines(["", `The best configurations for ${key}:`]);
    printTable(
      [{ right: "µs" }, { right: "of best" }, "kernel"],
      best.map(({ name, micros }) => [
        formatMicros(micros),
        formatShare(best[0]?.micros ?? null, micros),
        labelOf(name),
      ]),
    );
  }
}
