import { TreeError } from "../tree.js";

/** One situation, and what each choice cost in it. */
export interface Example {
  /** The features. */
  readonly key: readonly number[];
  /**
   * A positive cost for each choice. `Infinity` means that the choice is not available here, so
   * that a caller goes on down the ranking. `NaN` means that it is available but was not tried.
   */
  readonly costs: readonly number[];
  /** What efficiency is measured against, if something that is not on offer costs less. */
  readonly bestCost?: number;
  /** How much the example matters; 1 by default. */
  readonly weight?: number;
  /** Examples of one group are held out together, so near copies cannot flatter the result. */
  readonly group?: number | string;
}

/** A situation whose costs are unknown. */
export interface Situation {
  /** The features. */
  readonly key: readonly number[];
  /** The choices that are available in it. */
  readonly choices: readonly number[];
}

/** @internal A situation with a loss for each available choice, where lower is better. */
export interface Sample extends Situation {
  readonly losses: readonly number[];
  readonly weight: number;
}

export function validateExamples(examples: readonly Example[]): void {
  const [first] = examples;
  if (!first) throw new TreeError("there are no examples to learn from");
  examples.forEach(({ key, costs, weight = 1, bestCost = 1 }, at) => {
    for (const [name, list] of Object.entries({ key, costs })) {
      const stray = Array.from<unknown>(list?.length === undefined ? [list] : list).findIndex(
        (value) => typeof value !== "number" && !(name === "key" && typeof value === "boolean"),
      );
      if (stray >= 0) {
        throw new TreeError(
          `example ${at}: ${name} must be a list of numbers, and item ${stray} is none; give each category a feature that is 0 or 1, and an untried choice the cost NaN`,
        );
      }
    }
    if (key.length !== first.key.length || costs.length !== first.costs.length) {
      throw new TreeError(
        `example ${at} has ${key.length} features and ${costs.length} costs, but example 0 has ${first.key.length} and ${first.costs.length}`,
      );
    }
    const cost = [...costs, bestCost].find((value) => value <= 0);
    if (cost !== undefined) throw new TreeError(`example ${at}: cost ${cost} is not positive`);
    if (!(weight >= 0 && weight < Infinity)) {
      throw new TreeError(`example ${at}: weight ${weight} is not a finite number of at least 0`);
    }
  });
  if (!examples.some(isInformative)) throw new TreeError("no example has a weight and a cost");
}

export function isInformative({ costs, weight = 1 }: Example): boolean {
  return weight > 0 && costs.some(Number.isFinite);
}

/** An example's available choices with their regrets, ln(cost / best cost); NaN where untried. */
export function regretsOf({ key, costs, bestCost = Infinity, weight = 1 }: Example): Sample {
  const best = Math.min(bestCost, ...costs.filter(Number.isFinite));
  const choices = [...costs.keys()].filter((choice) => costs[choice] !== Infinity);
  const losses = choices.map((choice) => Math.log((costs[choice] as number) / best));
  return { key, choices, losses, weight };
}

/** A sample with only some of its choices. */
export function among(sample: Sample, keeps: (choice: number, loss: number) => boolean): Sample {
  const isKept = sample.choices.map((choice, at) => keeps(choice, sample.losses[at] as number));
  return {
    ...sample,
    choices: sample.choices.filter((_, at) => isKept[at]),
    losses: sample.losses.filter((_, at) => isKept[at]),
  };
}

/** Each choice's place in a ranking. */
export function placesOf(ranking: readonly number[]): Int32Array {
  const places = new Int32Array(ranking.length);
  ranking.forEach((choice, place) => {
    places[choice] = place;
  });
  return places;
}

/** The loss of the first choice in a ranking that is available and was tried. */
export function lossUnder(places: Int32Array, { choices, losses }: Sample): number {
  let earliest = Infinity;
  let result = 0;
  for (let at = 0; at < choices.length; at++) {
    const place = places[choices[at] as number] as number;
    const loss = losses[at] as number;
    if (place < earliest && !Number.isNaN(loss)) {
      earliest = place;
      result = loss;
    }
  }
  return result;
}
