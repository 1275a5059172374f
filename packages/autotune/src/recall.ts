import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInFamilies, type Family, kernelName } from "@kernelpick/kernels";
import type { Problem, SchemaRegistry } from "@kernelpick/problem-key";
import { schemasOf } from "@kernelpick/problem-key";
import { learnSelector, type Selector, select } from "@kernelpick/selector";
import { numberOption } from "./arguments.js";
import { Catalog, isVendors, sourceHashOf } from "./catalog.js";
import { findFamily } from "./family-of.js";
import { tablesOf } from "./learn/timing-tables.js";
import { floorMicros } from "./measure/ceilings.js";
import { refusalOn } from "./refusal.js";
import { Standings } from "./standings.js";
import { summariseFailures } from "./tune/summary.js";
import type { TunedProblem, TuneOptions, Tuning } from "./tune/tuning.js";

/** What to recall trials for. */
export interface RecallOptions extends Pick<TuneOptions, "families"> {
  /** By default those that had a final race, or else all, with one call each. */
  readonly problems?: TuneOptions["problems"];
  /** The selector that was made from them; by default one is learnt. */
  readonly selector?: Selector;
}

/** A {@link Tuning} as far as trials tell it. They hold no time that was only for comparison. */
export interface Recollection extends Omit<Tuning, "device" | "ceilings" | "problems"> {
  /** Where they ran. */
  readonly device: Trial["device"] & Partial<Omit<DeviceInfo, "backend">>;
  /** Null for trials that another tuner made. */
  readonly ceilings: Ceilings | null;
  /** Without ceilings, they have no floor. */
  readonly problems: readonly (Omit<TunedProblem, "floorMicros"> & {
    readonly floorMicros: number | null;
  })[];
}

/**
 * Sums up trials of one device and timing mode, given oldest first, and measures nothing. It tells
 * what was measured, so a kernel that has changed since still counts: use it for reports, and
 * never to choose kernels.
 *
 * @param trials - At least one trial, all of one device and timing mode, oldest first.
 * @param options - The workload's problems, its selector and your own families, if you have them.
 * @example
 * ```js
 * import { recallTuning } from "@kernelpick/autotune";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const [first, ...rest] = await store.find();
 * await store.close();
 * const { problems } = recallTuning([first, ...rest]);
 * for (const { key, kernel, micros } of problems) console.log(key, kernel, micros);
 * ```
 */
export function recallTuning(
  trials: readonly [Trial, ...Trial[]],
  { families = builtInFamilies, ...options }: RecallOptions = {},
): Recollection {
  const { device: recorded, cache, between = false } = trials.at(-1) as Trial;
  const schemas = schemasOf(families);
  const { details: { ceilings: peaks, ...details } = {}, ...identity } = recorded;
  const device = { ...details, ...identity } as DeviceInfo;
  const ceilings = (peaks as Ceilings | undefined) ?? null;
  const latest = ofLatestSources(trials);
  const byProblem = groupBy(latest, ({ problem }) => problem);
  const wanted = (options.problems ?? racedProblems(latest, schemas)).map(
    ({ problem, count: calls = 1 }) => {
      const count = numberOption("count", calls);
      const key = schemas.format(problem);
      const isJudged = !byProblem.has(key) && device.language !== undefined;
      return { key, problem, count, reason: isJudged && refusalOn(device, problem, families) };
    },
  );
  const learnt = learnFrom(latest, families, new Map(wanted.map(({ key, count }) => [key, count])));
  const selector = options.selector ?? learnt?.selector ?? null;

  const problems = wanted
    .filter(({ reason }) => !reason)
    .map(({ key, problem, count }): Recollection["problems"][number] => {
      // Without its module, a user's kernel must not pass for a built-in one of the same name.
      const named = device.language && findFamily(problem.op, families);
      const family =
        named && (!named.schema || schemas.of(problem) === named.schema) ? named : undefined;
      const work = family?.work(problem) ?? { flops: 0, bytes: 0 };
      const floor = family && ceilings ? floorMicros(work, problem.type, device, ceilings) : null;
      const [untuned] = family?.defaults(problem, device) ?? [];
      const own = byProblem.get(key);
      const outcome = own
        ? outcomeOf(own, untuned && kernelName(problem.op, untuned))
        : predictionOf(problem, device, selector);
      return { key, count, ...outcome, peerMicros: null, floorMicros: floor, ...work };
    });
  const failures = summariseFailures(trials);
  const failed = failures.reduce((sum, { count }) => sum + count, 0);
  return {
    device,
    ceilings,
    cache,
    between,
    noisy: false,
    partial: problems.some(({ status }) => status === "partial" || status === "predicted"),
    trials: { measured: trials.length - failed, reused: 0, failed },
    failures,
    problems,
    unsupported: wanted.flatMap(({ key, reason }) => (reason ? { key, reason } : [])),
    heldOutEfficiency: learnt?.heldOutEfficiency ?? null,
    heldOutShapes: 0,
    heldOutRace: null,
    portfolio: learnt?.portfolio ?? [],
    selector,
  };
}

/** Where a kernel changed between trials, those of its last form. */
function ofLatestSources(trials: readonly Trial[]): Trial[] {
  const hashes = new Map(trials.map(({ kernel, sourceHash }) => [kernel.name, sourceHash]));
  return trials.filter(({ kernel, sourceHash }) => hashes.get(kernel.name) === sourceHash);
}

/** The others are mostly shapes that were sampled for the selector. */
function racedProblems(trials: readonly Trial[], schemas: SchemaRegistry): TuneOptions["problems"] {
  const raced = trials.filter(({ stage }) => stage === "final");
  const keys = new Set((raced.length > 0 ? raced : trials).map(({ problem }) => problem));
  return [...keys].map((key) => ({ problem: schemas.parseKey(key) }));
}

type Outcome = Pick<TunedProblem, "status" | "kernel" | "micros" | "defaultMicros" | "tried">;

function outcomeOf(trials: readonly Trial[], todaysUntuned: string | undefined): Outcome {
  const standings = new Standings();
  for (const trial of trials) standings.add(trial);
  const raced = trials.findLast(({ stage }) => stage === "final")?.at;
  const race = new Set(trials.filter(({ at }) => at === raced).map(({ kernel }) => kernel.name));
  // The untuned choice is tried first and runs in every race, which tells it if it has changed.
  const untuned = race.has(todaysUntuned ?? "")
    ? todaysUntuned
    : ([...standings.micros.keys()].find((name) => race.has(name)) ?? todaysUntuned);
  const winner = standings.winner(untuned);
  const ranking = standings.ranking();
  const kernel = winner ?? ranking[0]?.name ?? null;
  const microsOf = (wanted: string | null | undefined): number | null =>
    ranking.find(({ name }) => name === wanted)?.micros ?? null;
  return {
    status: winner ? "tuned" : kernel ? "partial" : "failed",
    kernel,
    micros: microsOf(kernel),
    defaultMicros: microsOf(untuned),
    tried: standings.micros.size,
  };
}

function predictionOf(problem: Problem, device: DeviceInfo, selector: Selector | null): Outcome {
  const kernel = (selector && select(selector, problem, { device }).kernel?.name) ?? null;
  return { status: "predicted", kernel, micros: null, defaultMicros: null, tried: 0 };
}

/** Takes each kernel that can still be generated to be unchanged. */
function learnFrom(
  trials: readonly Trial[],
  families: readonly Family[],
  counts: ReadonlyMap<string, number>,
): ReturnType<typeof learnSelector> | undefined {
  const catalog = new Catalog(families);
  const renewed = trials.flatMap((trial) => {
    const family = findFamily(trial.kernel.family, families);
    if (!family || isVendors(trial.kernel)) return trial;
    try {
      const sourceHash = sourceHashOf(catalog.resolve(family, trial.kernel));
      return { ...trial, sourceHash };
    } catch {
      return [];
    }
  });
  const tables = tablesOf(renewed, catalog, counts).filter(({ rows }) =>
    rows.some(({ micros }) => Object.values(micros).some(Number.isFinite)),
  );
  return tables.length > 0 ? learnSelector(tables, { effort: 0.1 }) : undefined;
}
