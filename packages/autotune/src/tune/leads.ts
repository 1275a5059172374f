import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import type { Run } from "./run.js";
import type { Target } from "./target.js";

/** Of a larger space, a sample of this size is estimated. */
const mostEstimated = 4096;
/** How many of the nearest problems' winners are looked at. */
const reach = 40;
/** A winner from elsewhere is no lead if it is estimated at this many times the favourite. */
const outclassedRatio = 1.6;
/** The winner of the tenth nearest problem needs an estimate a fifth better to go first. */
const nearness = 0.1;
/** Kernels with one source, and estimates this close, most likely launch alike. */
const twinRatio = 1.005;

interface Guess extends KernelChoice {
  readonly micros: number;
}

/** The configurations of the variants that have estimates, the fastest first. */
function guessesOf({ random }: Run, target: Target): Guess[] {
  return [...target.spaces]
    .filter(([{ estimateMicros }]) => estimateMicros)
    .flatMap(([{ name: variant }, space]) => {
      const sample = (): KernelChoice["parameters"] => space.sample(random);
      const configurations =
        space.size <= mostEstimated ? [...space] : Array.from({ length: mostEstimated }, sample);
      return configurations.map((parameters) => {
        const micros = target.estimateMicros({ variant, parameters }) || Number.MAX_VALUE;
        return { variant, parameters, micros };
      });
    })
    .sort(byTime);
}

function byTime(first: { micros: number }, second: { micros: number }): number {
  return first.micros - second.micros;
}

function favouritesOf(target: Target, guesses: readonly Guess[], count: number): Kernel[] {
  const favourites = new Map<Kernel, number>();
  for (const guess of guesses) {
    if (favourites.size >= count) break;
    const kernel = target.adopt(guess);
    const hasTwin = [...favourites].some(
      ([{ source }, micros]) => source === kernel?.source && guess.micros <= twinRatio * micros,
    );
    if (kernel && !hasTwin) favourites.set(kernel, guess.micros);
  }
  return [...favourites.keys()];
}

/** The `depth` fastest kernels of each of the nearest problems, as they suit this one. */
function borrowedBy(
  { logbook }: Run,
  target: Target,
  leastMicros: number,
  count: number,
  depth = 1,
): Kernel[] {
  const winners = new Set<KernelChoice>();
  for (const winner of logbook.winnersNear(target.problem, depth)) {
    if (winners.add(winner).size >= reach) break;
  }
  const ranked = [...winners]
    .map((winner) => target.suit(winner))
    .filter((choice) => choice !== undefined)
    .map((choice) => ({ choice, micros: target.estimateMicros(choice) || leastMicros }))
    .filter(({ micros }) => micros <= outclassedRatio * leastMicros)
    .map(({ choice, micros }, place) => ({ choice, micros: micros * (place + 1) ** nearness }))
    .sort(byTime);
  // Adopting a choice generates its source, so no more are adopted than are needed.
  const borrowed = new Set<Kernel>();
  for (const { choice } of ranked) {
    const kernel = target.adopt(choice);
    if (kernel && borrowed.add(kernel).size >= count) break;
  }
  return [...borrowed];
}

/** What is worth trying on a problem before any search has learnt about it. */
export class Leads {
  readonly #run: Run;
  readonly #target: Target;
  readonly #count: number;
  /** The best estimate of each variant that has any. */
  readonly #leastMicros: ReadonlyMap<string, number>;
  readonly #leastOfAll: number;
  readonly #favourites: readonly Kernel[];

  constructor(run: Run, target: Target, count: number) {
    const guesses = guessesOf(run, target);
    this.#run = run;
    this.#target = target;
    this.#count = count;
    this.#leastMicros = new Map(
      guesses.toReversed().map(({ variant, micros }) => [variant, micros]),
    );
    this.#leastOfAll = guesses[0]?.micros ?? 1;
    this.#favourites = favouritesOf(target, guesses, count / 2);
  }

  /** The best estimates in all its spaces, in turns with what has won nearby so far. */
  get kernels(): Kernel[] {
    const borrowed = borrowedBy(this.#run, this.#target, this.#leastOfAll, this.#count);
    const inTurns = Array.from({ length: this.#count }, (_, turn) => [
      this.#favourites[turn],
      borrowed[turn],
    ]);
    const kernels = new Set(inTurns.flat().filter((kernel) => kernel !== undefined));
    return [...kernels].slice(0, this.#count);
  }

  /** The leads, made up to their number with nearby runners-up, as few winners are a weak field. */
  get field(): Kernel[] {
    const { kernels } = this;
    const count = this.#count;
    if (kernels.length >= count) return kernels;
    const runnersUp = borrowedBy(this.#run, this.#target, this.#leastOfAll, count, count);
    return [...new Set([...kernels, ...runnersUp])].slice(0, count);
  }

  /** The best estimate of all over a variant's own. One without any gets the benefit of the doubt. */
  promiseOf(variant: string): number {
    return this.#leastOfAll / (this.#leastMicros.get(variant) ?? this.#leastOfAll);
  }
}
