import type { Sample, Situation } from "./examples.js";
import type { Syllabus } from "./syllabus.js";

/** A situation that the tree is grown on: a sample, or a variation of one. */
export interface Lesson extends Situation {
  /** The sample that it comes from, and is held out with. */
  readonly origin: number;
  readonly weight: number;
  /** Present for the sample itself. */
  readonly measured?: readonly number[];
}

/**
 * Each sample with its variations, which together weigh `authority` times as much as it does. The
 * weightier it is, the more it gets. The samples' mean weight must be 1.
 */
export function planLessons(
  samples: readonly Sample[],
  { authority, variations }: Syllabus,
  effort: number,
  vary: (sample: number) => Situation | undefined,
): Lesson[] {
  const usual = effort * Math.min(variations.each, variations.total / samples.length);
  const lessons = samples.flatMap(({ key, choices, losses, weight }, origin): Lesson[] => {
    const copies = Math.max(1, Math.round(usual * weight));
    return [
      { key, choices, origin, weight, measured: losses },
      ...Array.from({ length: copies }, () => vary(origin) ?? [])
        .flat()
        .map((situation) => ({ ...situation, origin, weight: (weight * authority) / copies })),
    ];
  });
  return lessons.filter(({ choices }) => choices.length > 0);
}

/** The mean of some opinions, shifted so that the best choice loses nothing. */
export function consensus(opinions: readonly Float64Array[]): number[] {
  const losses = new Array<number>(opinions[0]?.length ?? 0).fill(0);
  for (const opinion of opinions) {
    for (let at = 0; at < losses.length; at++)
      (losses[at] as number) += (opinion[at] as number) / opinions.length;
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

/** A lesson with the losses that its teachers expect, drawn towards any that were measured. */
export function label(
  { key, choices, weight, measured: regrets }: Lesson,
  opinions: readonly Float64Array[],
  { authority, lossOf }: Syllabus,
): Sample {
  const expected = consensus(opinions);
  if (!regrets) return { key, choices, weight, losses: expected };
  const measured = regrets.map(lossOf);
  const blended = anchored(expected, measured).map(
    (loss, at) => loss + ((measured[at] as number) - loss || 0) / (1 + authority),
  );
  return { key, choices, weight, losses: fromZero(blended) };
}

/** A sample whose untried choices have the regrets that its teachers expect. */
export function completed(sample: Sample, opinions: readonly Float64Array[]): Sample {
  const expected = anchored(consensus(opinions), sample.losses);
  const losses = sample.losses.map((loss, at) =>
    Number.isNaN(loss) ? Math.max(0, expected[at] as number) : loss,
  );
  return { ...sample, losses };
}
