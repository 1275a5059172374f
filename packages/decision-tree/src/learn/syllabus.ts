import type { Described } from "./cells.js";
import { type EstimateCost, logarithmsOf } from "./estimates.js";
import { among, type Sample } from "./examples.js";

/** What the boosted models learn from some samples, and how far they are then believed. */
export interface Syllabus {
  /** The samples, with the choices that are learnt from. */
  readonly samples: readonly Described[];
  /** For each choice of each sample. */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  /** If given, the targets are what its logarithm lacks. */
  readonly estimateCost?: EstimateCost;
  /** Scales the work of fitting the models. */
  readonly boosting: number;
  /** How much the models' word counts against a measurement. */
  readonly authority: number;
  /** About how many variations they should judge in all, and the most of one sample. */
  readonly variations: { readonly total: number; readonly each: number };
  /** The loss that is learnt in place of a regret. */
  lossOf(regret: number): number;
  regretOf(loss: number): number;
}

/** Regrets well below this are told apart finely, and those well above it only roughly. */
const fineRegret = 0.1;

/** A search drops the choices that look bad, so an untried one counts, faintly, as a poor one. */
const untried = { weight: 0.1, leastRegret: 0.5 };

/** A choice with this regret, both as measured and as estimated, counts half. */
const farBehind = 0.3;

function soften(regret: number): number {
  return fineRegret * Math.log1p(regret / fineRegret);
}

/** Tempered, so that a few very frequent samples do not drown what the others have to teach. */
function temperedWeights(samples: readonly Sample[]): number[] {
  const mean = samples.reduce((sum, { weight }) => sum + Math.sqrt(weight), 0) / samples.length;
  return samples.map(({ weight }) => Math.sqrt(weight) / mean);
}

/** Teaches the regrets themselves, softened so that hopeless choices take up little room. */
export function fromScratch(samples: readonly Sample[], groupCount: number): Syllabus {
  const tempered = temperedWeights(samples);
  const cells = samples.flatMap(({ losses }, at) => {
    const weight = tempered[at] as number;
    const tried = losses.filter((loss) => !Number.isNaN(loss)).sort((a, b) => a - b);
    const poor = Math.max(untried.leastRegret, tried[Math.floor(tried.length * 0.75)] ?? 0);
    return losses.map((loss) =>
      Number.isNaN(loss)
        ? { target: soften(poor), weight: weight * untried.weight }
        : { target: soften(loss), weight },
    );
  });
  return {
    samples,
    targets: Float64Array.from(cells, ({ target }) => target),
    weights: Float64Array.from(cells, ({ weight }) => weight),
    boosting: 1,
    // On few groups the models smooth away noise, and on many they would only blur what those show.
    authority: Math.min(4, 400 / groupCount),
    variations: { total: 5000, each: 32 },
    lossOf: soften,
    regretOf: (loss) => fineRegret * Math.expm1(loss / fineRegret),
  };
}

/**
 * Teaches how far the estimates are off. They then speak for what was not tried, and stay sound far
 * from any sample, so the tree is mostly grown on variations.
 */
export function fromEstimates(all: readonly Sample[], estimateCost: EstimateCost): Syllabus {
  const samples = all
    .map((sample) => among(sample, (_, loss) => !Number.isNaN(loss)))
    .map((sample) => ({ ...sample, estimates: logarithmsOf(sample, estimateCost) }));
  const tempered = temperedWeights(samples);
  const cells = samples.flatMap(({ estimates, losses }, sample) => {
    const least = Math.min(...estimates);
    return losses.map((loss, at) => {
      const estimated = (estimates[at] as number) - least;
      const behind = Math.min(loss, estimated) / farBehind;
      return { target: loss - estimated, weight: (tempered[sample] as number) / (1 + behind ** 2) };
    });
  });
  return {
    samples,
    targets: Float64Array.from(cells, ({ target }) => target),
    weights: Float64Array.from(cells, ({ weight }) => weight),
    estimateCost,
    boosting: 0.45,
    authority: 10,
    variations: { total: 10_000, each: 200 },
    lossOf: (regret) => regret,
    regretOf: (loss) => loss,
  };
}
