// What every store shares, so that all give the same answers in the same order.
import { deviceKey, sameDevice } from "../device-identity.js";
import type { DeviceIdentity, Trial } from "../trial.js";
import type { TrialQuery } from "./trial-store.js";

/** How many trials `batches` gives at a time. */
export const batchSize = 1000;

export function compareText(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

export function matches(trial: Trial, query: TrialQuery): boolean {
  const { device, problem, family, cache, between } = query;
  return (
    (problem === undefined || problem === trial.problem) &&
    (family === undefined || family === trial.kernel.family) &&
    (cache === undefined || cache === trial.cache) &&
    (between === undefined || between === Boolean(trial.between)) &&
    (device === undefined || sameDevice(device, trial.device))
  );
}

export function oldestFirst(trials: readonly Trial[]): Trial[] {
  return trials
    .map((trial) => ({ trial, time: Date.parse(trial.at) }))
    .sort((a, b) => a.time - b.time || compareText(a.trial.id, b.trial.id))
    .map(({ trial }) => trial);
}

export function distinctProblems(trials: readonly Trial[]): string[] {
  return [...new Set(trials.map(({ problem }) => problem))].sort();
}

/** One description for each device: the fullest, so that a bare one never hides the details. */
export function distinctDevices(devices: readonly DeviceIdentity[]): DeviceIdentity[] {
  const byFullness = [...new Set(devices.map((device) => JSON.stringify(device)))]
    .sort((first, second) => first.length - second.length || compareText(first, second))
    .map((text): DeviceIdentity => JSON.parse(text));
  const fullest = new Map(byFullness.map((device) => [deviceKey(device), device]));
  return [...fullest].sort(([a], [b]) => compareText(a, b)).map(([, device]) => device);
}

/** Whether two checked trials say the same, in whatever order their fields were written. */
function sameTrial(first: Trial, second: Trial): boolean {
  const sortFields = (_: string, value: unknown): unknown =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)))
      : value;
  return (
    JSON.stringify(first) === JSON.stringify(second) ||
    JSON.stringify(first, sortFields) === JSON.stringify(second, sortFields)
  );
}

/** Picks out the trials with new ids. `stored` holds what the store has under any of their ids. */
export function separateNew(
  trials: readonly Trial[],
  stored: readonly (Trial | undefined)[],
): { fresh: Trial[]; conflicts: string[] } {
  const known = new Map(stored.map((trial) => [trial?.id, trial]));
  const fresh: Trial[] = [];
  const conflicts: string[] = [];
  for (const trial of trials) {
    const holder = known.get(trial.id);
    if (!holder) {
      known.set(trial.id, trial);
      fresh.push(trial);
    } else if (!sameTrial(holder, trial)) {
      conflicts.push(trial.id);
    }
  }
  return { fresh, conflicts };
}

/** A checked trial as it comes back from JSON, sharing nothing with the caller's. */
export function asStored(trial: Trial): Trial {
  return JSON.parse(JSON.stringify(trial));
}
