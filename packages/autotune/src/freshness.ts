/** Which stored verdicts still hold, once a user has edited a kernel's module. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy, type Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Family, kernelName } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { type Catalog, hashOf, isVendors } from "./catalog.js";

const checksHashes = new WeakMap<Family, string>();

/** Older stores hold cuBLASLt's times for such problems, although its GELU is the form with tanh. */
const exactGelu = /\bactivation=gelu\b/;

function isBuiltIn({ checks }: Family): boolean {
  return builtInFamilies.some((family) => family.checks === checks);
}

/** A hash of what a user's kernels must pass. A built-in family has none. */
export function checksHashOf(family: Family): string | undefined {
  if (isBuiltIn(family)) return undefined;
  const hash =
    checksHashes.get(family) ?? hashOf(family.describeChecks?.() ?? String(family.checks));
  checksHashes.set(family, hash);
  return hash;
}

/** Of one family's trials on one device, those whose kernel and checks are as they were. */
export function freshTrials(
  trials: readonly Trial[],
  family: Family,
  device: DeviceInfo,
  catalog: Catalog,
): Trial[] {
  const unchanged = trials.filter((trial) =>
    isVendors(trial.kernel) ? !exactGelu.test(trial.problem) : catalog.current(trial),
  );
  const hash = checksHashOf(family);
  if (hash === undefined) return unchanged;
  // Trials from before checks were hashed hold until there is a sign of an edit.
  const wasEdited = trials.some(({ checksHash = hash }) => checksHash !== hash);
  const holding = unchanged.filter(({ checksHash }) =>
    checksHash ? checksHash === hash : !wasEdited,
  );
  const offered = new Set(
    [...groupBy(holding, ({ problem }) => problem)].flatMap(([key, own]) =>
      stillOffered(own, family, catalog.schemas.parseKey(key), device),
    ),
  );
  return holding.filter((trial) => offered.has(trial));
}

/** A value that was struck from a parameter's list still makes the same source. */
function stillOffered(
  trials: readonly Trial[],
  family: Family,
  problem: Problem,
  device: DeviceInfo,
): Trial[] {
  if (family.refusal(problem)) return [];
  const untuned = family.defaults(problem, device).map((choice) => kernelName(family.name, choice));
  const spaces = new Map(family.variants.map((of) => [of.name, of.space(problem, device)]));
  return trials.filter(({ kernel }) => {
    const lists = spaces.get(kernel.variant)?.parameters ?? {};
    const isListed = Object.entries(kernel.parameters).every(([name, value]) =>
      lists[name]?.includes(value),
    );
    return isListed || untuned.includes(kernel.name);
  });
}
