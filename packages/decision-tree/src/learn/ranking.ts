import { lossUnder, placesOf, type Sample } from "./examples.js";

/** An order of all choices that suits some samples. */
export interface Ranking {
  readonly order: readonly number[];
  /** Each choice's mean loss, drawn towards its parent's where the samples say little. */
  readonly scores: Float64Array;
  /** What each sample loses under this order. */
  readonly losses: Float64Array;
}

/** The parent's score counts as much as this weight of samples. */
const priorWeight = 0.3;

const maxPromotions = 4;
const leastSaving = 1e-4;

function scoresOf(samples: readonly Sample[], inherited: Float64Array): Float64Array {
  const sums = inherited.map((score) => score * priorWeight);
  const weights = new Float64Array(inherited.length).fill(priorWeight);
  for (const { choices, losses, weight } of samples) {
    for (let at = 0; at < choices.length; at++) {
      (sums[choices[at] as number] as number) += weight * (losses[at] as number);
      (weights[choices[at] as number] as number) += weight;
    }
  }
  return sums.map((sum, choice) => sum / (weights[choice] as number));
}

/** The choice that would save the most by going first, if any would save. */
function bestPromotion(
  samples: readonly Sample[],
  current: Float64Array,
  choiceCount: number,
): number | undefined {
  const savings = new Float64Array(choiceCount);
  samples.forEach(({ choices, losses, weight }, sample) => {
    for (let at = 0; at < choices.length; at++) {
      (savings[choices[at] as number] as number) +=
        weight * ((current[sample] as number) - (losses[at] as number));
    }
  });
  const best = savings.reduce(
    (most, saving, choice) => (saving > (savings[most] as number) ? choice : most),
    0,
  );
  return (savings[best] as number) > leastSaving ? best : undefined;
}

/**
 * Orders choices by mean loss, and then promotes some. Where choices are not available everywhere,
 * a specialist can belong ahead of a generalist whose mean is better.
 */
export function rankChoices(samples: readonly Sample[], inherited: Float64Array): Ranking {
  const scores = scoresOf(samples, inherited);
  let order = [...scores.keys()].sort((a, b) => (scores[a] as number) - (scores[b] as number));
  for (let promotions = 0; ; promotions++) {
    const places = placesOf(order);
    const losses = new Float64Array(samples.length);
    samples.forEach((sample, at) => {
      losses[at] = lossUnder(places, sample);
    });
    const promoted =
      promotions < maxPromotions ? bestPromotion(samples, losses, order.length) : undefined;
    if (promoted === undefined) return { order, scores, losses };
    order = [promoted, ...order.filter((choice) => choice !== promoted)];
  }
}
