import { medianMicros, type Outcome, type Trial } from "@kernelpick/kernel-cache-nearest";
import { racing } from "./policy.js";

/** The median time of an outcome, if it has one. */
export function finiteMedian(outcome: Outcome | undefined): number | null {
  return outcome?.status === "measured" ? medianMicros({ outcome }) : null;
}

/** Whether a failure may have had nothing to do with the kernel. */
export function isTransient({ outcome }: Pick<Trial, "outcome">): boolean {
  return outcome.status === "out-of-memory" || outcome.status === "device-lost";
}

/** Whether a kernel passed or never ran, and so cannot have harmed those beside it. */
export function isHarmless({ status }: Outcome): boolean {
  return status === "measured" || status === "compile-failed";
}

/** The kernels that have failed on some problem, and passed on none. */
export function neverPassed(trials: readonly Trial[]): Set<string> {
  const failures = trials.filter(
    (trial) => trial.outcome.status !== "measured" && !isTransient(trial),
  );
  const names = new Set(failures.map(({ kernel }) => kernel.name));
  const failed = new Set(failures.map(({ kernel, problem }) => `${kernel.name} ${problem}`));
  for (const { kernel, problem, outcome } of trials) {
    if (outcome.status === "measured" && !failed.has(`${kernel.name} ${problem}`))
      names.delete(kernel.name);
  }
  return names;
}

/** A reference may have had a reference of its own, and merged stores can even make a circle. */
const longestChain = 16;

/** What the trials of one problem on one device add up to. */
export class Standings {
  /** The trial that speaks for each kernel. */
  readonly #trials = new Map<string, Trial>();
  readonly #races: Trial[][] = [];
  #micros: Map<string, number> | undefined;

  /** Trials must come oldest first. */
  add(trial: Trial): void {
    if (isTransient(trial)) return;
    this.#micros = undefined;
    const known = this.#trials.get(trial.kernel.name);
    if (!known || weightOf(trial) >= weightOf(known)) this.#trials.set(trial.kernel.name, trial);
    if (trial.stage !== "final") return;
    // The trials of a race share their time stamp.
    const latest = this.#races.at(-1);
    if (latest?.[0]?.at === trial.at) latest.push(trial);
    else this.#races.push([trial]);
  }

  /**
   * The time of each kernel tried, by its name; `Infinity` for one that has failed. One that was
   * timed in turns with a reference is scaled by it, so that all are as if timed at one moment.
   */
  get micros(): ReadonlyMap<string, number> {
    this.#micros ??= new Map([...this.#trials].map(([name, trial]) => [name, this.#scaled(trial)]));
    return this.#micros;
  }

  failed(name: string): boolean {
    return this.micros.get(name) === Number.POSITIVE_INFINITY;
  }

  /** The kernels that have passed, fastest first. */
  ranking(): { name: string; micros: number }[] {
    return [...this.micros]
      .filter(([, micros]) => Number.isFinite(micros))
      .map(([name, micros]) => ({ name, micros }))
      .sort((first, second) => first.micros - second.micros);
  }

  /**
   * The kernel that the races speak for, if there were any. Every race counts, so a later one among
   * worse kernels displaces nothing.
   */
  winner(untuned: string | undefined): string | undefined {
    let champion: string | undefined;
    for (const race of this.#races) {
      const passed = race.filter(({ kernel }) => !this.failed(kernel.name));
      const best = winnerOf(passed, untuned, champion);
      const hasMet = passed.some(({ kernel }) => kernel.name === champion);
      if (best && (!champion || hasMet || this.#microsOf(best) < this.#microsOf(champion))) {
        champion = best;
      }
    }
    // A deep search that was stopped before its race still outweighs a shallow one that had its own.
    const fastest = champion && this.ranking()[0];
    const isFarAhead = fastest && racing.beyondDoubt * fastest.micros < this.#microsOf(champion);
    return isFarAhead && this.#trials.get(fastest.name)?.stage !== "final"
      ? fastest.name
      : champion;
  }

  #microsOf(name: string | undefined): number {
    return this.micros.get(name ?? "") ?? Number.POSITIVE_INFINITY;
  }

  #scaled(trial: Trial, depth: number = 0): number {
    const { reference } = trial;
    const itsTrial = reference && depth < longestChain && this.#trials.get(reference.kernel);
    const scale = itsTrial ? this.#scaled(itsTrial, depth + 1) / reference.micros : 1;
    return medianMicros(trial) * (scale > 0 && Number.isFinite(scale) ? scale : 1);
  }
}

/** One failure outweighs any number of passes: a kernel with a data race is mostly right. */
function weightOf({ outcome, stage }: Trial): number {
  return outcome.status !== "measured" ? 2 : Number(stage === "final");
}

/** The fastest of a race, except that the champion or the untuned choice stays unless clearly beaten. */
function winnerOf(
  race: readonly Trial[],
  untuned: string | undefined,
  champion: string | undefined,
): string | undefined {
  const sorted = race.toSorted((a, b) => medianMicros(a) - medianMicros(b));
  const [fastest] = sorted;
  const incumbent = sorted.find(({ kernel }) => [untuned, champion].includes(kernel.name));
  const stays = fastest && incumbent && !clearlyBeats(fastest, incumbent);
  return (stays ? incumbent : fastest)?.kernel.name;
}

/** Compared round by round, where both met the same conditions. */
function clearlyBeats(challenger: Trial, incumbent: Trial): boolean {
  const [ours, theirs] = [samplesOf(challenger), samplesOf(incumbent)];
  const rounds = Math.min(ours.length, theirs.length);
  const won = ours.filter((micros, round) => racing.leastGain * micros < (theirs[round] ?? 0));
  return (
    won.length >= racing.leastRoundsWon * rounds ||
    racing.beyondDoubt * medianMicros(challenger) < medianMicros(incumbent)
  );
}

function samplesOf({ outcome }: Trial): readonly number[] {
  return outcome.status === "measured" ? outcome.samplesMicros : [];
}
