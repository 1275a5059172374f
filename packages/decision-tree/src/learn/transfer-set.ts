import type { Sample, Situation } from "./examples.js";
import type { Objective } from "./objective.js";

/** One of the transfer set, on which the tree is grown: a sample, or a variation of one. */
export interface Point extends Situation {
  /** The sample that it comes from, and is held out with. */
  readonly origin: number;
  readonly weight: number;
  /** Present for the sample itself. */
  readonly measured?: readonly number[];
}

/**
 * Each sample with its variations, which together weigh `ensembleWeight` times as much as it does. The
 * weightier it is, the more it gets. The samples' mean weight must be 1.
 */
export function transferSet(
  samples: readonly Sample[],
  { ensembleWeight, variations }: Objective,
  { effort, share }: { readonly effort: number; readonly share: number },
  vary: (sample: number) => Situation | undefined,
): Point[] {
  const { total, each, least } = variations;
  const wanted = effort * Math.min(each, total / samples.length);
  const usual = share * Math.max(wanted, least / samples.length);
  const points = samples.flatMap(({ key, choices, losses, weight }, origin): Point[] => {
    const copies = Math.max(1, Math.round(usual * weight));
    return [
      { key, choices, origin, weight, measured: losses },
      ...Array.from({ length: copies }, () => vary(origin) ?? [])
        .flat()
        .map((situation) => ({ ...situation, origin, weight: (weight * ensembleWeight) / copies })),
    ];
  });
  return points.filter(({ choices }) => choices.length > 0);
}

/** The mean of some predictions, shifted so that the best choice loses nothing. */
export function meanLosses(predictions: readonly Float64Array[]): number[] {
  const losses = new Array<number>(predictions[0]?.length ?? 0).fill(0);
  for (const prediction of predictions) {
    for (let at = 0; at < losses.length; at++)
      (losses[at] as number) += (prediction[at] as number) / predictions.length;
  }
  return fromZero(losses);
}

function fromZero(losses: readonly number[]): number[] {
  const least = Math.min(...losses);
  return losses.map((loss) => loss - least);
}

/** The expected losses, shifted to meet the measured ones on average. */
function anchored(expected: readonly number[], measured: readonly number[]): number[] {
  const gaps = measured
    .map((loss, at) => loss - (expected[at] as number))
    .filter((gap) => !Number.isNaN(gap));
  const shift = gaps.reduce((sum, gap) => sum + gap / gaps.length, 0);
  return expected.map((loss) => loss + shift);
}

/** A point with the losses that the ensemble predicts, drawn towards any that were measured. */
export function label(
  { key, choices, weight, measured: regrets }: Point,
  predictions: readonly Float64Array[],
  { ensembleWeight, lossOf }: Objective,
): Sample {
  const expected = meanLosses(predictions);
  if (!regrets) return { key, choices, weight, losses: expected };
  const measured = regrets.map(lossOf);
  const blended = anchored(expected, measured).map(
    (loss, at) => loss + ((measured[at] as number) - loss || 0) / (1 + ensembleWeight),
  );
  return { key, choices, weight, losses: fromZero(blended) };
}

/** A sample whose untried choices have the regrets that the ensemble predicts. */
export function completed(sample: Sample, predictions: readonly Float64Array[]): Sample {
  const expected = anchored(meanLosses(predictions), sample.losses);
  const losses = sample.losses.map((loss, at) =>
    Number.isNaN(loss) ? Math.max(0, expected[at] as number) : loss,
  );
  return { ...sample, losses };
}
