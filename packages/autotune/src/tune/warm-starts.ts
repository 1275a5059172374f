import type { Kernel, KernelChoice, Variant } from "@kernelpick/kernels";
import { seededRandom } from "@kernelpick/kernels";
import { buildSpace } from "@kernelpick/predicates";
import { vetoes, warmStarts } from "../policy.js";
import { Grid } from "../search/grid.js";
import { Survey } from "../search/survey.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

/** One variant's configurations for a problem, and what its estimates say of them. */
export interface SurveyedSpace {
  readonly variant: Variant;
  readonly grid: Grid;
  readonly survey?: Survey;
}

interface Estimated extends KernelChoice {
  readonly micros: number;
}

/** What is worth trying on a problem before any search has learnt about it. */
export class WarmStarts {
  /** A search goes on from these surveys, so that a space is estimated only once. */
  readonly spaces: readonly SurveyedSpace[];
  /** The best estimates in all its spaces, which make half of its kernels. */
  readonly favourites: readonly Kernel[];
  readonly #run: Run;
  readonly #task: Task;
  readonly #count: number;
  readonly #leastMicros: number;

  constructor(run: Run, task: Task, count: number) {
    this.#run = run;
    this.#task = task;
    this.#count = count;
    this.spaces = surveyedSpaces(run, task);
    const estimated = this.spaces
      .flatMap(({ variant: { name: variant }, survey }) =>
        (survey?.cheapest ?? []).map(({ cell, cost: micros }) => ({
          variant,
          parameters: cell.configuration,
          micros,
        })),
      )
      .sort(byTime);
    this.#leastMicros = estimated[0]?.micros ?? 1;
    this.favourites = favouritesOf(task, estimated, count / 2);
  }

  /** The best estimates in all its spaces, in turns with what has won nearby so far. */
  get kernels(): Kernel[] {
    const borrowed = this.#borrowed(1);
    const inTurns = Array.from({ length: this.#count }, (_, turn) => [
      this.favourites[turn],
      borrowed[turn],
    ]);
    const kernels = new Set(inTurns.flat().filter((kernel) => kernel !== undefined));
    return [...kernels].slice(0, this.#count);
  }

  /** The same, made up to their number with nearby runners-up, as few winners are weak rivals. */
  get withRunnersUp(): Kernel[] {
    const { kernels } = this;
    if (kernels.length >= this.#count) return kernels;
    return [...new Set([...kernels, ...this.#borrowed(this.#count)])].slice(0, this.#count);
  }

  /** The best estimate of all over a variant's own. One without any gets the benefit of the doubt. */
  promiseOf({ survey }: SurveyedSpace): number {
    return this.#leastMicros / (survey?.cheapest[0]?.cost ?? this.#leastMicros);
  }

  /** The `depth` fastest kernels of each of the nearest problems, as they suit this one. */
  #borrowed(depth: number): Kernel[] {
    const { space } = this.#task;
    const winners = new Set<KernelChoice>();
    for (const winner of this.#run.history.winnersNear(space.problem, depth)) {
      if (winners.add(winner).size >= warmStarts.reach) break;
    }
    const ranked = [...winners]
      .flatMap((winner) => space.join(winner) ?? [])
      .map((choice) => ({ choice, micros: space.estimateMicros(choice) || this.#leastMicros }))
      .filter(({ micros }) => micros <= vetoes.outclassed * this.#leastMicros)
      .map(({ choice, micros }, at) => ({
        choice,
        micros: micros * (at + 1) ** warmStarts.nearness,
      }))
      .sort(byTime);
    // Adopting a choice generates its source, so no more are adopted than are needed.
    const borrowed = new Set<Kernel>();
    for (const { choice } of ranked) {
      const kernel = this.#task.adopt(choice);
      if (kernel && borrowed.add(kernel).size >= this.#count) break;
    }
    return [...borrowed];
  }
}

function surveyedSpaces({ random }: Run, { space }: Task): SurveyedSpace[] {
  return [...space.offered].flatMap(([variant, definition]) => {
    const grid = new Grid(buildSpace(definition), seededRandom(2 ** 31 * random()));
    if (grid.space.size === 0) return [];
    const survey =
      variant.estimateMicros &&
      new Survey(
        grid,
        (parameters) => space.estimateMicros({ variant: variant.name, parameters }) || undefined,
      );
    survey?.complete();
    return { variant, grid, survey };
  });
}

function favouritesOf(task: Task, estimated: readonly Estimated[], count: number): Kernel[] {
  const favourites = new Map<Kernel, number>();
  for (const choice of estimated) {
    if (favourites.size >= count) break;
    const kernel = task.adopt(choice);
    const hasTwin = [...favourites].some(
      ([{ source }, micros]) =>
        source === kernel?.source && choice.micros <= warmStarts.twinRatio * micros,
    );
    if (kernel && !hasTwin) favourites.set(kernel, choice.micros);
  }
  return [...favourites.keys()];
}

function byTime(first: { micros: number }, second: { micros: number }): number {
  return first.micros - second.micros;
}
