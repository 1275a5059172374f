import type { Tuning } from "@kernelpick/autotune";
import { explainMiss, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import { formatProblem } from "@kernelpick/problem-key";
import type { Workload } from "@kernelpick/workloads";
import { plural } from "../figures.js";
import { note, warn } from "../output.js";

const mostListed = 10;

/** Says why a store that knows the first problem cannot answer for it. */
export async function explainUnusedTrials(
  store: TrialStore,
  { entries: [first] }: Workload,
  { device, cache }: Pick<Tuning, "device" | "cache">,
): Promise<void> {
  const miss =
    first && (await explainMiss(store, { device, cache, problem: formatProblem(first.problem) }));
  if (miss?.differences.length) note(`Measuring again, since ${miss.message}.`);
}

export function warnOfUnsupported(unsupported: Tuning["unsupported"]): void {
  for (const { key, reason } of unsupported.slice(0, mostListed)) warn(`${key}: ${reason}`);
  const more = unsupported.length - mostListed;
  if (more > 0) warn(`${plural(more, "more problem")} cannot be run; --json lists them all`);
}

export function warnOfFailures(failures: Tuning["failures"]): void {
  for (const { cause, count, kernel, problem, reason } of failures) {
    const [firstLine] = reason.split("\n");
    warn(`${plural(count, "trial")} ${cause}, such as ${kernel} on ${problem}: ${firstLine}`);
  }
}
