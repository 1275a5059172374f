import { groupBy, medianMicros, type Trial } from "@kernelpick/kernel-cache-nearest";
import type { Point } from "./layers.js";

/** A search by the number of the trial, in speeds relative to each problem's first kernel. */
export interface SearchHistory {
  readonly speeds: readonly Point[];
  /** The best so far, over all calls. */
  readonly best: readonly Point[];
}

/**
 * The search of one problem. A machine's pace drifts, and a race samples otherwise than a search,
 * so a time is only ever divided by one from the same turns, or else from the same stage.
 */
class ProblemSearch {
  /** The first kernel's latest time, by which the problem weighs. */
  readonly micros: number;
  best: number = 1;
  readonly #first: NonNullable<Trial["reference"]>;
  readonly #speeds = new Map<string, number>();
  /** The trials of a race share their time stamp. */
  readonly #races: ReadonlyMap<string, readonly Trial[]>;

  constructor(first: Trial, trials: readonly Trial[]) {
    this.#first = first.reference ?? { kernel: first.kernel.name, micros: medianMicros(first) };
    this.#speeds.set(this.#first.kernel, 1);
    this.micros = medianMicros(trials.findLast((trial) => this.#isFirst(trial)) ?? first);
    const raced = trials.filter(({ stage }) => stage === "final");
    this.#races = groupBy(raced, ({ at }) => at);
  }

  /** Takes a trial of the search, and returns its speed. */
  search(trial: Trial): number {
    if (this.#isFirst(trial)) return 1;
    const { reference = this.#first } = trial;
    const known = this.#speeds.get(reference.kernel);
    const speed = (known ? known * reference.micros : this.#first.micros) / medianMicros(trial);
    this.#speeds.set(trial.kernel.name, speed);
    this.best = Math.max(this.best, speed);
    return speed;
  }

  /** A race overrules the search, whose best time is the luckiest of many. */
  race(trial: Trial): void {
    if (!this.#isFirst(trial)) return;
    this.best = 1;
    for (const entrant of this.#races.get(trial.at) ?? []) {
      const speed = medianMicros(trial) / medianMicros(entrant);
      this.#speeds.set(entrant.kernel.name, speed);
      this.best = Math.max(this.best, speed);
    }
  }

  #isFirst({ kernel }: Trial): boolean {
    return kernel.name === this.#first.kernel;
  }
}

/** `trials` come oldest first, and `counts` has the calls of each problem to follow. */
export function searchHistory(
  trials: readonly Trial[],
  counts: ReadonlyMap<string, number>,
): SearchHistory {
  const timed = trials.filter((trial) => {
    const micros = medianMicros(trial);
    return counts.get(trial.problem) && micros > 0 && Number.isFinite(micros);
  });
  const searches = new Map<string, ProblemSearch>();
  const timeOf = (key: string, { micros, best }: ProblemSearch): number =>
    ((counts.get(key) ?? 0) * micros) / best;
  for (const [key, own] of groupBy(timed, ({ problem }) => problem)) {
    const first = own.find(({ stage }) => stage === "search");
    if (first) searches.set(key, new ProblemSearch(first, own));
  }
  const untuned = [...searches].reduce((sum, [key, search]) => sum + timeOf(key, search), 0);
  const speeds: Point[] = [];
  const best: Point[] = [{ x: 0, y: 1 }];
  let total = untuned;
  for (const trial of timed) {
    const search = searches.get(trial.problem);
    if (!search) continue;
    const before = { x: speeds.length, y: untuned / total };
    const time = timeOf(trial.problem, search);
    if (trial.stage === "final") search.race(trial);
    else speeds.push({ x: speeds.length + 1, y: search.search(trial) });
    const saved = time - timeOf(trial.problem, search);
    if (saved === 0) continue;
    total -= saved;
    best.push(before, { x: speeds.length, y: untuned / total });
  }
  return { speeds, best: [...best, { x: speeds.length, y: untuned / total }] };
}
