import type { Sample } from "./examples.js";

/** Sends the samples whose bin of one feature is at most `bin` one way, and the rest the other. */
export interface Cut {
  readonly feature: number;
  readonly bin: number;
}

/** The most ranges that a feature is cut into. A last wave can end within a percent of any size. */
export const keyBinCount = 256;

/** A choice's merit falls by a factor of e with each such step of loss. */
const meritScale = 0.05;

/** Only the choices with the most merit in a node have a say in its cut. */
const maxContenders = 6;

const leastSamples = 2;

/** Added to a side's weight, so that a sliver cannot win by chance. */
const damping = 0.5;

/** Each sample's available contenders, with how far their merit there is from their mean. */
interface Entries {
  readonly starts: Int32Array;
  readonly contenders: Uint8Array;
  readonly deviations: Float64Array;
  /** For each sample. */
  readonly weights: Float64Array;
  /** For each contender, the weight of the samples where it is available. */
  readonly totals: Float64Array;
}

function entriesOf(samples: readonly Sample[], choiceCount: number): Entries {
  const merits = new Float64Array(choiceCount);
  const totals = new Float64Array(choiceCount);
  for (const { choices, losses, weight } of samples) {
    for (let at = 0; at < choices.length; at++) {
      (merits[choices[at] as number] as number) +=
        weight * Math.exp(-(losses[at] as number) / meritScale);
      (totals[choices[at] as number] as number) += weight;
    }
  }
  const best = [...merits.keys()]
    .filter((choice) => (merits[choice] as number) > 0)
    .sort((a, b) => (merits[b] as number) - (merits[a] as number))
    .slice(0, maxContenders);
  const places = new Int8Array(choiceCount).fill(-1);
  for (const [place, choice] of best.entries()) places[choice] = place;
  const starts = new Int32Array(samples.length + 1);
  const contenders = new Uint8Array(samples.length * best.length);
  const deviations = new Float64Array(contenders.length);
  let size = 0;
  samples.forEach(({ choices, losses, weight }, sample) => {
    for (let at = 0; at < choices.length; at++) {
      const choice = choices[at] as number;
      if ((places[choice] as number) < 0) continue;
      const mean = (merits[choice] as number) / (totals[choice] as number);
      contenders[size] = places[choice] as number;
      deviations[size++] = weight * (Math.exp(-(losses[at] as number) / meritScale) - mean);
    }
    starts[sample + 1] = size;
  });
  return {
    starts,
    contenders,
    deviations,
    weights: Float64Array.from(samples.map(({ weight }) => weight)),
    totals: Float64Array.from(best.map((choice) => totals[choice] as number)),
  };
}

/** The samples in each bin, as linked lists. */
const heads = new Int32Array(keyBinCount);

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
  heads.fill(-1);
  sums.fill(0);
  shares.fill(0);
  let lastBin = 0;
  for (let sample = 0; sample < members.length; sample++) {
    const bin = bins[members[sample] as number] as number;
    links[sample] = heads[bin] as number;
    heads[bin] = sample;
    lastBin = Math.max(lastBin, bin);
  }
  const best = { bin: 0, score: 0 };
  let passed = 0;
  for (let bin = 0; bin < lastBin; bin++) {
    if ((heads[bin] as number) < 0) continue;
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
    let next = bin + 1;
    while ((heads[next] as number) < 0) next++;
    best.bin = (bin + next - 1) >> 1;
    best.score = score;
  }
  return best;
}

/**
 * The cut that best tells apart where each choice is good. Merit is smoother than the loss of the
 * one best choice, and so also finds cuts that pay only further down. `samples[i]` is in the bins
 * at `members[i]`.
 */
export function bestCut(
  samples: readonly Sample[],
  members: readonly number[],
  bins: readonly Uint8Array[],
  choiceCount: number,
): Cut | undefined {
  const entries = entriesOf(samples, choiceCount);
  const links = new Int32Array(members.length);
  const sums = new Float64Array(entries.totals.length);
  const shares = new Float64Array(entries.totals.length);
  let best: Cut | undefined;
  let bestScore = 1e-9;
  bins.forEach((column, feature) => {
    const { bin, score } = sweep(column, members, entries, links, sums, shares);
    // Of features that cut alike, the earliest is kept, whatever the rounding.
    if (score <= bestScore * (1 + 1e-6)) return;
    best = { feature, bin };
    bestScore = score;
  });
  return best;
}
