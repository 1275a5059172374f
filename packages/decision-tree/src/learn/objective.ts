import type { Described } from "./cells.js";
import { type EstimateCost, logarithmsOf } from "./estimates.js";
import { among, type Sample } from "./examples.js";

/** A sample with the choices that are learnt from, and a target and a weight for each. */
interface Targeted extends Described {
  readonly targets: readonly number[];
  readonly weights: readonly number[];
}

/** What the boosted models learn from some samples, and how far they are then believed. */
export interface Objective {
  readonly samples: readonly Targeted[];
  /** If given, the targets are what its logarithm lacks. */
  readonly estimateCost?: EstimateCost;
  /** Scales the work of fitting the models. */
  readonly boosting: number;
  /** How much their prediction counts against a measurement. */
  readonly ensembleWeight: number;
  /** About how many variations they should label in all, the most of one sample, and the fewest at any effort. */
  readonly variations: { readonly total: number; readonly each: number; readonly least: number };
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

/** Tempered, so that a few very frequent samples do not drown what the others have to tell. */
function temperedWeights(samples: readonly Sample[]): number[] {
  const mean = samples.reduce((sum, { weight }) => sum + Math.sqrt(weight), 0) / samples.length;
  return samples.map(({ weight }) => Math.sqrt(weight) / mean);
}

/** Learns the regrets themselves, softened so that hopeless choices take up little room. */
export function fromScratch(samples: readonly Sample[], groupCount: number): Objective {
  const tempered = temperedWeights(samples);
  const targeted = samples.map(({ key, choices, losses }, at): Targeted => {
    const weight = tempered[at] as number;
    const tried = losses.filter((loss) => !Number.isNaN(loss)).sort((a, b) => a - b);
    const poor = Math.max(untried.leastRegret, tried[Math.floor(tried.length * 0.75)] ?? 0);
    return {
      key,
      choices,
      targets: losses.map((loss) => soften(Number.isNaN(loss) ? poor : loss)),
      weights: losses.map((loss) => (Number.isNaN(loss) ? weight * untried.weight : weight)),
    };
  });
  return {
    samples: targeted,
    boosting: 1,
    // On few groups the models smooth away noise, and on many they would only blur what those show.
    ensembleWeight: Math.min(10, (1000 / groupCount) ** 2),
    variations: { total: Math.max(4000, 10_000 - 2 * samples.length), each: 64, least: 0 },
    lossOf: soften,
    regretOf: (loss) => fineRegret * Math.expm1(loss / fineRegret),
  };
}

/**
 * Learns how far the estimates are off. They then speak for what was not tried, and stay sound far
 * from any sample, so the tree is mostly grown on variations.
 */
export function fromEstimates(samples: readonly Sample[], estimateCost: EstimateCost): Objective {
  const tempered = temperedWeights(samples);
  const targeted = samples.map((sample, position): Targeted => {
    const { key, choices, losses } = among(sample, (_, loss) => !Number.isNaN(loss));
    const estimates = logarithmsOf({ key, choices }, estimateCost);
    const least = Math.min(...estimates);
    const estimated = (at: number): number => (estimates[at] as number) - least;
    return {
      key,
      choices,
      estimates,
      targets: losses.map((loss, at) => loss - estimated(at)),
      weights: losses.map((loss, at) => {
        const behind = Math.min(loss, estimated(at)) / farBehind;
        return (tempered[position] as number) / (1 + behind ** 2);
      }),
    };
  });
  return {
    samples: targeted,
    estimateCost,
    boosting: 0.45,
    ensembleWeight: 10,
    variations: { total: 10_000, each: 200, least: 240 },
    lossOf: (regret) => regret,
    regretOf: (loss) => loss,
  };
}
