import {
  deviceKey,
  groupBy,
  medianMicros,
  NearestCache,
  type Outcome,
  problemDistanceFor,
  type Trial,
  type TrialStore,
} from "@kernelpick/kernel-cache-nearest";
import type { KernelChoice } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { findFamily } from "../family-of.js";
import { freshTrials } from "../freshness.js";
import type { Setting } from "../kernel-space.js";
import { sameMode, type TimingMode } from "../measure/timing-mode.js";
import type { Entrant, Job } from "../runner/runner.js";
import { isHarmless, isTransient, Standings } from "../standings.js";
import { trialsOf } from "../trials-of.js";

/** What is known on one device in one timing mode: the store's trials, and this run's. */
export class History {
  /** The trials that still hold, oldest first. */
  readonly trials: Trial[] = [];
  /** How many of them came from the store. */
  stored = 0;
  readonly #store: TrialStore;
  readonly #setting: Setting;
  readonly #mode: TimingMode;
  readonly #standings = new Map<string, Standings>();
  readonly #entrants = new Map<string, Entrant>();
  readonly #failedVariants = new Set<string>();
  readonly #problems: NearestCache<Problem, Standings>;
  readonly #onTrial: ((trial: Trial) => void) | undefined;
  #lastStamp = 0;

  constructor(
    store: TrialStore,
    setting: Setting,
    mode: TimingMode,
    onTrial?: (trial: Trial) => void,
  ) {
    this.#store = store;
    this.#setting = setting;
    this.#mode = mode;
    this.#problems = new NearestCache(problemDistanceFor(setting.catalog.schemas));
    this.#onTrial = onTrial;
  }

  /** Takes up a family's stored trials, of those kernels that are unchanged and are admitted. */
  async load(op: string): Promise<void> {
    const { device, catalog, admits } = this.#setting;
    const family = findFamily(op, catalog.families);
    const stored = await this.#store.find({ device, family: op, ...this.#mode });
    // A store of the user's own making may not know of `between`.
    const alike = stored.filter((trial) => sameMode(trial, this.#mode));
    for (const trial of family ? freshTrials(alike, family, device, catalog) : []) {
      const kernel = catalog.current(trial);
      if (kernel ? admits(kernel) : this.#setting.vendorMayWin) this.#remember(trial, kernel);
    }
    this.stored = this.trials.length;
  }

  /** Commits the outcomes of one job. False if they amount to no trial. */
  async record(job: Job, outcomes: readonly Outcome[]): Promise<boolean> {
    // A race is known by its time stamp, so no two jobs may share one.
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    const trials = trialsOf(job, outcomes, { ...this.#setting, at: new Date(this.#lastStamp) });
    await this.#store.add(trials);
    for (const trial of trials) {
      this.#remember(
        trial,
        job.entrants.find(({ name }) => name === trial.kernel.name),
      );
      this.#onTrial?.(trial);
    }
    return trials.length > 0;
  }

  has(key: string): boolean {
    return this.#standings.has(key);
  }

  standingsOf(key: string): Standings {
    return this.#standings.get(key) ?? new Standings();
  }

  /** A kernel that has been tried, by its name. A vendor's from an earlier run has to be asked for. */
  entrant(name: string): Entrant | undefined {
    return this.#entrants.get(name);
  }

  /** Whether any kernel of the same variant has run and failed. */
  hasVariantFailed({ family, variant }: Entrant): boolean {
    return this.#failedVariants.has(`${family}.${variant}`);
  }

  /** The best few kernels of each problem like this one, the nearest problem first. */
  *winnersNear(problem: Problem, each: number): Iterable<Entrant> {
    for (const { value } of this.#problems.query(problem, () => true)) {
      yield* this.#bestOf(value).slice(0, each);
    }
  }

  /** The same of the problems that had a search and a race, which a sampled shape never has. */
  *racedWinnersNear(problem: Problem): Iterable<Entrant> {
    for (const { value } of this.#problems.query(problem, () => true)) {
      if (value.winner(undefined) !== undefined) yield* this.#bestOf(value).slice(0, 1);
    }
  }

  /** What won this very problem elsewhere: on another device, or before a kernel changed. */
  async hintsFor(key: string, count: number): Promise<KernelChoice[]> {
    const { micros } = this.standingsOf(key);
    const elsewhere = (await this.#store.find({ problem: key })).filter(
      ({ device, kernel, outcome }) =>
        device.backend === this.#setting.device.backend &&
        outcome.status === "measured" &&
        !micros.has(kernel.name),
    );
    // Times compare within one device only, so each gives its own best, the latest device first.
    return [...groupBy(elsewhere.reverse(), ({ device }) => deviceKey(device)).values()]
      .flatMap((own) => own.sort((a, b) => medianMicros(a) - medianMicros(b)).slice(0, 1))
      .slice(0, count)
      .map(({ kernel }) => kernel);
  }

  /** Of our own kernels, since a vendor's algorithm serves one problem only. */
  #bestOf(standings: Standings): Entrant[] {
    const names = standings.ranking().map(({ name }) => name);
    return [...new Set([standings.winner(undefined) ?? [], names].flat())]
      .flatMap((name) => this.entrant(name) ?? [])
      .filter((entrant) => "source" in entrant);
  }

  #remember(trial: Trial, entrant: Entrant | undefined): void {
    const standings = this.standingsOf(trial.problem);
    if (!this.has(trial.problem)) {
      this.#standings.set(trial.problem, standings);
      this.#problems.add(this.#setting.catalog.schemas.parseKey(trial.problem), standings);
    }
    standings.add(trial);
    const { kernel, outcome } = trial;
    if (!isHarmless(outcome) && !isTransient(trial)) {
      this.#failedVariants.add(`${kernel.family}.${kernel.variant}`);
    }
    if (entrant) this.#entrants.set(entrant.name, entrant);
    this.trials.push(trial);
  }
}
