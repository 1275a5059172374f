import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import {
  deviceKey,
  medianMicros,
  NearestCache,
  type Outcome,
  problemDistance,
  type Trial,
  type TrialStore,
} from "@kernelpick/kernel-cache-nearest";
import type { KernelChoice } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type { Catalog } from "../catalog.js";
import { groupBy } from "../group-by.js";
import { sameMode, type TimingMode } from "../measure/timing-mode.js";
import type { Entrant, Job } from "../runner/runner.js";
import { Standings } from "../standings.js";
import { trialsOf } from "../trials-of.js";

/** What is known on one device in one cache mode: the store's trials, and this run's. */
export class Logbook {
  /** The trials that still hold, oldest first. */
  readonly trials: Trial[] = [];
  readonly #device: DeviceInfo;
  readonly #ceilings: Ceilings;
  readonly #store: TrialStore;
  readonly #mode: TimingMode;
  readonly #catalog: Catalog;
  readonly #standings = new Map<string, Standings>();
  readonly #entrants = new Map<string, Entrant>();
  readonly #problems = new NearestCache<Problem, Standings>(problemDistance);
  readonly #onTrial: ((trial: Trial) => void) | undefined;
  #lastStamp = 0;

  constructor(
    store: TrialStore,
    {
      device,
      ceilings,
      mode,
      catalog,
    }: { device: DeviceInfo; ceilings: Ceilings; mode: TimingMode; catalog: Catalog },
    onTrial?: (trial: Trial) => void,
  ) {
    this.#device = device;
    this.#ceilings = ceilings;
    this.#store = store;
    this.#mode = mode;
    this.#catalog = catalog;
    this.#onTrial = onTrial;
  }

  /** Takes up a family's stored trials, of those kernels that are unchanged and are admitted. */
  async load(family: string, admits: (entrant: Entrant) => boolean): Promise<void> {
    const stored = await this.#store.find({ device: this.#device, family });
    for (const trial of stored) {
      const kernel = sameMode(trial, this.#mode) && this.#catalog.current(trial);
      if (kernel && admits(kernel)) this.#remember(trial, kernel);
    }
  }

  /** Commits the outcomes of one job. False if they amount to no trial. */
  async record(job: Job, outcomes: readonly Outcome[]): Promise<boolean> {
    // A race is known by its time stamp, so no two jobs may share one.
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    const origin = {
      device: this.#device,
      ceilings: this.#ceilings,
      at: new Date(this.#lastStamp),
    };
    const trials = trialsOf(job, outcomes, origin);
    await this.#store.add(trials);
    for (const trial of trials) {
      this.#remember(trial, job.entrants.find(({ name }) => name === trial.kernel.name) as Entrant);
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

  /** A kernel that has been tried, by its name. */
  entrant(name: string): Entrant {
    return this.#entrants.get(name) as Entrant;
  }

  /** The best few kernels of each problem like this one, the nearest problem first. */
  *winnersNear(problem: Problem, each: number): Iterable<Entrant> {
    for (const { value } of this.#problems.query(problem, () => true)) {
      for (const { name } of value.ranking().slice(0, each)) yield this.entrant(name);
    }
  }

  /** What won this very problem elsewhere: on another device, or before a kernel changed. */
  async hintsFor(key: string, count: number): Promise<KernelChoice[]> {
    const { micros } = this.standingsOf(key);
    const elsewhere = (await this.#store.find({ problem: key })).filter(
      ({ device, kernel, outcome }) =>
        device.backend === this.#device.backend &&
        outcome.status === "measured" &&
        !micros.has(kernel.name),
    );
    // Times compare within one device only, so each gives its own best, the latest device first.
    return [...groupBy(elsewhere.reverse(), ({ device }) => deviceKey(device)).values()]
      .flatMap((own) => own.sort((a, b) => medianMicros(a) - medianMicros(b)).slice(0, 1))
      .slice(0, count)
      .map(({ kernel }) => kernel);
  }

  #remember(trial: Trial, entrant: Entrant): void {
    const standings = this.standingsOf(trial.problem);
    if (!this.has(trial.problem)) {
      this.#standings.set(trial.problem, standings);
      this.#problems.add(this.#catalog.schemas.parseKey(trial.problem), standings);
    }
    standings.add(trial);
    this.#entrants.set(entrant.name, entrant);
    this.trials.push(trial);
  }
}
