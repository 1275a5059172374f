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

/** What the trials of one problem on one device add up to. */
export class Standings {
  readonly #micros = new Map<string, number>();
  #race: Trial[] = [];

  /** Trials must come oldest first. */
  add(trial: Trial): void {
    if (isTransient(trial)) return;
    // One failure outweighs any number of passes: a kernel with a race is right most of the time.
    if (!this.failed(trial.kernel.name)) this.#micros.set(trial.kernel.name, medianMicros(trial));
    if (trial.stage !== "final") return;
    // The trials of a race share their time stamp.
    if (this.#race[0]?.at === trial.at) this.#race.push(trial);
    else this.#race = [trial];
  }

  /** The latest time of each kernel tried, by its name; `Infinity` for one that has failed. */
  get micros(): ReadonlyMap<string, number> {
    return this.#micros;
  }

  failed(name: string): boolean {
    return this.#micros.get(name) === Number.POSITIVE_INFINITY;
  }

  /** The kernels that have passed, fastest first. */
  ranking(): { name: string; micros: number }[] {
    return [...this.#micros]
      .filter(([, micros]) => Number.isFinite(micros))
      .map(([name, micros]) => ({ name, micros }))
      .sort((first, second) => first.micros - second.micros);
  }

  /** The fastest of the latest race, except that the untuned choice stays unless clearly beaten. */
  winner(untuned: string | undefined): string | undefined {
    const passed = this.#race.filter(({ kernel }) => !this.failed(kernel.name));
    const [fastest] = passed.toSorted((a, b) => medianMicros(a) - medianMicros(b));
    const incumbent = passed.find(({ kernel }) => kernel.name === untuned);
    const stays = fastest && incumbent && !clearlyBeats(fastest, incumbent);
    return (stays ? incumbent : fastest)?.kernel.name;
  }
}

/** Compared round by round, where both met the same conditions. */
function clearlyBeats(challenger: Trial, incumbent: Trial): boolean {
  const [ours, theirs] = [samplesOf(challenger), samplesOf(incumbent)];
  const rounds = Math.min(ours.length, theirs.length);
  const won = ours.filter(
    (micros, round) => racing.leastGain * micros < (theirs[round] ?? 0),
  ).length;
  // Twice as fast is clear even when a disturbed round or two say otherwise.
  return (
    won >= racing.leastRoundsWon * rounds || 2 * medianMicros(challenger) < medianMicros(incumbent)
  );
}

function samplesOf({ outcome }: Trial): readonly number[] {
  return outcome.status === "measured" ? outcome.samplesMicros : [];
}
