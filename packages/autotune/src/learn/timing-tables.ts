import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { deviceKey, groupBy, type Trial } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Family, type KernelChoice, kernelName } from "@kernelpick/kernels";
import type { Problem, SchemaRegistry } from "@kernelpick/problem-key";
import { schemaOf } from "@kernelpick/problem-key";
import type { SelectorKernel, TimingRow, TimingTable } from "@kernelpick/selector";
import { Catalog } from "../catalog.js";
import { freshTrials } from "../freshness.js";
import { sameMode } from "../measure/timing-mode.js";
import { guarding } from "../policy.js";
import { neverPassed, Standings } from "../standings.js";
import { isGuarded } from "./guarded.js";
import { describeKernel, FamilySpecialiser } from "./specialiser.js";
import { withVendorLibrary } from "./vendor-library.js";
import { wavesOn } from "./waves.js";

/** How to read trials. */
export interface TimingTableOptions {
  /** The families whose trials are wanted; the built-in ones by default. */
  readonly families?: readonly Family[];
  /** Call counts by a problem's text; 1 for a problem that is not listed. */
  readonly counts?: ReadonlyMap<string, number>;
}

/**
 * Sorts trials, given oldest first, into a table for each device and family, ready to learn a
 * selector from. Trials of kernels that have since changed are left out. Times in different modes
 * do not compare, so each table keeps those that were taken like its latest.
 *
 * @param trials - Trials from a store, oldest first.
 * @param options - Your own families, and each problem's call count by its key.
 * @example
 * ```js
 * import { timingTables } from "@kernelpick/autotune";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const tables = timingTables(await store.find());
 * await store.close();
 * console.log(tables[0].op); // → gemm
 * ```
 */
export function timingTables(
  trials: readonly Trial[],
  { families = builtInFamilies, counts }: TimingTableOptions = {},
): TimingTable[] {
  return tablesOf(trials, new Catalog(families), counts);
}

export function tablesOf(
  trials: readonly Trial[],
  catalog: Catalog,
  counts?: ReadonlyMap<string, number>,
): TimingTable[] {
  const described = trials.filter(({ device }) => device.details?.language !== undefined);
  return [...groupBy(described, ({ device }) => deviceKey(device)).values()].flatMap((own) => {
    const latest = own.at(-1) as Trial;
    const { details: { ceilings, ...details } = {}, ...identity } = latest.device;
    const device = { ...details, ...identity } as DeviceInfo;
    const measured = { ...device, ceilings } as DeviceInfo;
    return catalog.families.flatMap((family) => {
      const all = own.filter(({ kernel }) => kernel.family === family.name);
      const alike = all.filter((trial) => sameMode(trial, all.at(-1) as Trial));
      const ofFamily = freshTrials(alike, family, device, catalog);
      if (ofFamily.length === 0) return [];
      const table = tableOf(family, device, ofFamily, catalog.schemas, counts);
      const waves = new Map<string, string | undefined>();
      const wavesOf = ({
        name,
        variant = "",
        parameters = {},
        vendor,
      }: SelectorKernel): string | undefined => {
        if (!vendor && !waves.has(name)) {
          waves.set(name, wavesOn(catalog.resolve(family, { variant, parameters }), device));
        }
        return waves.get(name);
      };
      return withVendorLibrary(
        { ...table, estimateMicros: estimatorOf(family, measured), wavesOf },
        ofFamily,
      );
    });
  });
}

function tableOf(
  family: Family,
  device: DeviceInfo,
  trials: readonly Trial[],
  schemas: SchemaRegistry,
  counts: ReadonlyMap<string, number> | undefined,
): TimingTable {
  const kernels = new Map<string, SelectorKernel>();
  const list = (choice: KernelChoice): string => {
    const name = kernelName(family.name, choice);
    if (!kernels.has(name)) kernels.set(name, describeKernel(family, choice));
    return name;
  };
  // The untuned choice is no safe alternative to a tree once it has failed.
  let isUntunedSound = true;
  const rows = [...groupBy(trials, ({ problem }) => problem)].map(([key, own]): TimingRow => {
    const problem = schemas.parseKey(key);
    const standings = new Standings();
    for (const trial of own) {
      list(trial.kernel);
      standings.add(trial);
    }
    const [untuned] = family.defaults(problem, device, 1);
    if (untuned && standings.failed(kernelName(family.name, untuned))) isUntunedSound = false;
    return {
      problem,
      weight: counts?.get(key) ?? 1,
      micros: Object.fromEntries(standings.micros),
      winner: standings.winner(untuned && kernelName(family.name, untuned)),
    };
  });
  const lastResorts = fallbacksOf(family, device, rows).map(list);
  const barred = neverPassed(trials);
  const mayRun = ({ name }: SelectorKernel): boolean => !barred.has(name);
  const { name: op, sizes, exactOnly } = family;
  return {
    device,
    op,
    schema: schemaOf(family),
    sizes,
    exactOnly,
    kernels: [...kernels.values()].filter(mayRun),
    lastResorts: [...new Set(lastResorts)].filter((name) => !barred.has(name)),
    rows,
    leeway: isUntunedSound && isGuarded(family, device) ? guarding.leeway : undefined,
    specialiser: new FamilySpecialiser(family, device, mayRun),
    untunedChoice: (problem) =>
      [untunedChoiceOf(family, problem, device) ?? []].flat().find(mayRun),
  };
}

function estimatorOf(family: Family, device: DeviceInfo): TimingTable["estimateMicros"] {
  const variants = new Map(family.variants.map((variant) => [variant.name, variant]));
  if (!family.variants.some(({ estimateMicros }) => estimateMicros)) return undefined;
  return ({ variant = "", parameters = {} }, problem) =>
    variants.get(variant)?.estimateMicros?.(parameters, problem, device);
}

/** Never one whose sums change order, since the trials may have been limited to the others. */
function untunedChoiceOf(
  family: Family,
  problem: Problem,
  device: DeviceInfo,
): SelectorKernel | undefined {
  // Asking about the device would find the untuned choice twice.
  if (family.refusal(problem)) return undefined;
  const [choice] = family.defaults(problem, device, 1);
  const variant = family.variants.find(({ name }) => name === choice?.variant);
  return choice && variant?.deterministic !== false ? describeKernel(family, choice) : undefined;
}

/** For what no tree covers: an untuned choice for the types that were tuned, then the last resorts. */
function fallbacksOf(
  family: Family,
  device: DeviceInfo,
  rows: readonly TimingRow[],
): KernelChoice[] {
  if (family.exactOnly) return [];
  const types = new Set(rows.map(({ problem }) => problem.type));
  const specimens = (family.specimens ?? []).map((problem) => ({
    isTuned: types.has(problem.type),
    choices: family.defaults(problem, device),
  }));
  return [
    ...specimens.flatMap(({ isTuned, choices }) => (isTuned ? choices.slice(0, 1) : [])),
    ...specimens.flatMap(({ choices }) => choices.slice(-1)),
    ...rows.flatMap(({ problem }) => family.defaults(problem, device).slice(-1)),
  ];
}

export function rowsIn(tables: readonly TimingTable[]): number {
  return tables.reduce((sum, { rows }) => sum + rows.length, 0);
}
