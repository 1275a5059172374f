import type { Tuning } from "@kernelpick/autotune";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { explainMiss, type TrialStore } from "@kernelpick/kernel-cache-nearest";
import { schemaOf } from "@kernelpick/problem-key";
import { plural } from "../figures.js";
import type { DeviceFlags } from "../open-runner.js";
import { note, warn } from "../output.js";
import type { Assignment } from "../own-kernels.js";

const mostListed = 10;

/** Says why a store that knows the first problem cannot answer for it. */
export async function explainUnusedTrials(
  store: TrialStore,
  { workload, families }: Assignment,
  { device, cache, between }: Pick<Tuning, "device" | "cache"> & Pick<DeviceFlags, "between">,
): Promise<void> {
  const { problem } = workload.entries[0] ?? {};
  const family = families.find(({ name }) => name === problem?.op);
  if (!problem || !family) return;
  const miss = await explainMiss(store, {
    device,
    cache,
    between: Boolean(between && traitsOf(device).foreignKernel),
    problem: schemaOf(family).format(problem),
  });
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

export function warnOfIgnoredBetween(
  wanted: Pick<DeviceFlags, "between">,
  used: Pick<Tuning, "between">,
): void {
  if (wanted.between && !used.between)
    warn("--between has no effect here, since only GPUs launch kernels");
}

export function warnOfIgnoredVendor(
  { vendor }: { readonly vendor?: boolean },
  { backend }: Tuning["device"],
): void {
  if (vendor && backend !== "cuda") {
    warn(`--vendor has no effect on ${backend}, since cuBLASLt and cuFFT run on CUDA alone`);
  }
}
