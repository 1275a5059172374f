import { type BinnedKeys, keyBinCount } from "./bins.js";
import type { Sample } from "./examples.js";

/** Sends the samples whose bin of one feature is at most `bin` one way, and the rest the other. */
export interface Cut {
  readonly feature: number;
  readonly bin: number;
}

/** A choice's merit falls by a factor of e with each such step of loss. */
const meritScale = 0.05;

/** Only the choices with the most merit in a node have a say in its cut. */
const maxContenders = 6;

const leastSamples = 2;

/** Added to a side's weight, so that a sliver cannot win by chance. */
const damping = 0.5;

/** A sample with each choice's merit, from 0 to 1. */
export interface Merited extends Sample {
  readonly merits: readonly number[];
}

export function withMerits({ key, choices, losses, weight }: Sample): Merited {
  const merits = losses.map((loss) => Math.exp(-loss / meritScale));
  return { key, choices, losses, weight, merits };
}

/** Each sample's available contenders, with how far their merit there is from their mean. */
interface Entries {
  /** The choice that each contender is. */
  readonly best: readonly number[];
  readonly starts: Int32Array;
  readonly contenders: Uint8Array;
  readonly deviations: Float64Array;
  /** For each sample. */
  readonly weights: Float64Array;
  /** For each contender, the weight of the samples where it is available. */
  readonly totals: Float64Array;
}

function entriesOf(samples: readonly Merited[], choiceCount: number): Entries {
  const sums = new Float64Array(choiceCount);
  const totals = new Float64Array(choiceCount);
  for (const { choices, merits, weight } of samples) {
    for (let at = 0; at < choices.length; at++) {
      (sums[choices[at] as number] as number) += weight * (merits[at] as number);
      (totals[choices[at] as number] as number) += weight;
    }
  }
  const best = [...sums.keys()]
    .filter((choice) => (sums[choice] as number) > 0)
    .sort((a, b) => (sums[b] as number) - (sums[a] as number))
    .slice(0, maxContenders);
  const places = new Int8Array(choiceCount).fill(-1);
  for (const [place, choice] of best.entries()) places[choice] = place;
  const starts = new Int32Array(samples.length + 1);
  const contenders = new Uint8Array(samples.length * best.length);
  const deviations = new Float64Array(contenders.length);
  let size = 0;
  samples.forEach(({ choices, merits, weight }, sample) => {
    for (let at = 0; at < choices.length; at++) {
      const choice = choices[at] as number;
      if ((places[choice] as number) < 0) continue;
      const mean = (sums[choice] as number) / (totals[choice] as number);
      contenders[size] = places[choice] as number;
      deviations[size++] = weight * ((merits[at] as number) - mean);
    }
    starts[sample + 1] = size;
  });
  return {
    best,
    starts,
    contenders,
    deviations,
    weights: Float64Array.from(samples.map(({ weight }) => weight)),
    totals: Float64Array.from(best.map((choice) => totals[choice] as number)),
  };
}

/** The samples in each bin, as linked lists. Between sweeps all are empty. */
const heads = new Int32Array(keyBinCount).fill(-1);
/** Which bins have samples, as bits and then as a list. Most nodes are small, and fill but a few. */
const occupancy = new Int32Array(keyBinCount / 32);
const occupied = new Int32Array(keyBinCount);

/** Fills `heads`, `links` and `occupied`; gives the number of bins that have samples. */
function sortIntoBins(bins: Uint8Array, members: readonly number[], links: Int32Array): number {
  for (let sample = 0; sample < members.length; sample++) {
    const bin = bins[members[sample] as number] as number;
    links[sample] = heads[bin] as number;
    heads[bin] = sample;
    (occupancy[bin >> 5] as number) |= 1 << bin;
  }
  let count = 0;
  for (let word = 0; word < occupancy.length; word++) {
    for (let bits = occupancy[word] as number; bits !== 0; bits &= bits - 1) {
      occupied[count++] = 32 * word + 31 - Math.clz32(bits & -bits);
    }
    occupancy[word] = 0;
  }
  return count;
}

/** Sweeps over one feature's bins for the cut that most reduces the spread of the merits. */
function sweep(
  bins: Uint8Array,
  members: readonly number[],
  entries: Entries,
  links: Int32Array,
  sums: Float64Array,
  shares: Float64Array,
): { bin: number; score: number } {
  const { starts, contenders, deviations, weights, totals } = entries;
  const count = sortIntoBins(bins, members, links);
  for (let at = 0; at < totals.length; at++) sums[at] = shares[at] = 0;
  const best = { bin: 0, score: 0 };
  let passed = 0;
  for (let step = 0; step + 1 < count; step++) {
    const bin = occupied[step] as number;
    for (let sample = heads[bin] as number; sample >= 0; sample = links[sample] as number) {
      passed++;
      for (let at = starts[sample] as number; at < (starts[sample + 1] as number); at++) {
        (sums[contenders[at] as number] as number) += deviations[at] as number;
        (shares[contenders[at] as number] as number) += weights[sample] as number;
      }
    }
    if (passed < leastSamples || members.length - passed < leastSamples) continue;
    let score = 0;
    for (let at = 0; at < totals.length; at++) {
      const low = (shares[at] as number) + damping;
      const high = (totals[at] as number) - (shares[at] as number) + damping;
      score += ((sums[at] as number) * (sums[at] as number) * (low + high)) / (low * high);
    }
    if (score <= best.score) continue;
    best.bin = (bin + (occupied[step + 1] as number) - 1) >> 1;
    best.score = score;
  }
  for (let step = 0; step < count; step++) heads[occupied[step] as number] = -1;
  return best;
}

/**
 * The cut that best tells apart where each choice is good. Merit is smoother than the loss of the
 * one best choice, and so also finds cuts that pay only further down. `samples[i]` is in the bins
 * at `members[i]`.
 */
export function bestCut(
  samples: readonly Merited[],
  members: readonly number[],
  keys: BinnedKeys,
  choiceCount: number,
): Cut | undefined {
  const entries = entriesOf(samples, choiceCount);
  const links = new Int32Array(members.length);
  const sums = new Float64Array(entries.totals.length);
  const shares = new Float64Array(entries.totals.length);
  let best: Cut | undefined;
  let bestScore = 1e-9;
  for (const feature of keys.featuresFor(entries.best)) {
    const column = keys.bins[feature] as Uint8Array;
    const { bin, score } = sweep(column, members, entries, links, sums, shares);
    // Of features that cut alike, the earliest is kept, whatever the rounding.
    if (score <= bestScore * (1 + 1e-6)) continue;
    best = { feature, bin };
    bestScore = score;
  }
  return best;
}
