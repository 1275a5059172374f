import { soften } from "./committee.js";
import type { Sample, Situation } from "./examples.js";

/** A situation that the tree is grown on: a sample, or a variation of one. */
export interface Lesson extends Situation {
  /** The sample that it comes from, and is held out with. */
  readonly origin: number;
  readonly weight: number;
  /** Present for the sample itself. */
  readonly measured?: readonly number[];
}

/** About how many variations are made in all, and the most of one sample. */
const variations = { total: 5000, each: 32 };

/**
 * How much the teachers' word counts against the measurements. It is worth a fixed number of
 * groups: on few it smooths away noise, and on many it would only blur what they show.
 */
export function authorityOver(groupCount: number): number {
  return Math.min(4, 400 / groupCount);
}

/** A sample's variations together weigh `authority` times as much as it does. */
export function planLessons(
  samples: readonly Sample[],
  effort: number,
  authority: number,
  vary: (sample: number) => Situation | undefined,
): Lesson[] {
  const copies = Math.ceil(effort * Math.min(variations.each, variations.total / samples.length));
  return samples.flatMap(({ key, choices, losses, weight }, origin) => [
    { key, choices, origin, weight, measured: losses },
    ...Array.from({ length: copies }, () => vary(origin) ?? [])
      .flat()
      .filter((situation) => situation.choices.length > 0)
      .map((situation) => ({ ...situation, origin, weight: (weight * authority) / copies })),
  ]);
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

/** A lesson with the losses that its teachers expect, drawn towards any that were measured. */
export function label(
  { key, choices, weight, measured }: Lesson,
  opinions: readonly Float64Array[],
  authority: number,
): Sample {
  const expected = consensus(opinions);
  const blended = measured?.map((regret, at) => {
    const loss = expected[at] as number;
    return Number.isNaN(regret) ? loss : loss + (soften(regret) - loss) / (1 + authority);
  });
  return { key, choices, weight, losses: blended ? fromZero(blended) : expected };
}
