// Which of two choices costs less may turn on the ratio of their scales. There are too many pairs to
// try each at every node, so a node is offered those of its own contenders.
import { type BinnedKeys, keyBinCount } from "./bins.js";

/** A ratio's bins are this many to an octave, and lie around its mean. */
const binsPerOctave = 64;

/** Binned keys, which gain a feature for each pair of choices that is asked about. */
export class Ratios implements BinnedKeys {
  readonly bins: Uint8Array[];
  /** The choices whose scales each further feature divides. */
  readonly pairs: (readonly [over: number, under: number])[] = [];
  readonly #plain: BinnedKeys;
  /** For each choice, the first that has the same scale; -1 if it has none. */
  readonly #firsts: readonly number[];
  readonly #octaves: readonly (Float32Array | undefined)[];
  readonly #lowest: number[] = [];
  readonly #features = new Map<number, number>();

  constructor(plain: BinnedKeys, scales: readonly (Float32Array | undefined)[]) {
    this.bins = [...plain.bins];
    this.#plain = plain;
    this.#firsts = scales.map((scale) => (scale ? scales.indexOf(scale) : -1));
    this.#octaves = scales.map((scale, at) =>
      this.#firsts[at] === at ? scale?.map((value) => Math.log2(value || 1)) : undefined,
    );
  }

  thresholdOf(feature: number, bin: number): number {
    const lowest = this.#lowest[feature];
    if (lowest === undefined) return this.#plain.thresholdOf(feature, bin);
    return Number((2 ** ((lowest + bin + 0.5) / binsPerOctave)).toPrecision(4));
  }

  featuresFor(contenders: readonly number[]): number[] {
    const scaled = [...new Set(contenders.map((choice) => this.#firsts[choice] as number))]
      .filter((choice) => choice >= 0)
      .sort((first, second) => first - second);
    const ratios = scaled.flatMap((over, at) =>
      scaled.slice(at + 1).map((under) => this.#featureOf(over, under)),
    );
    return [...this.#plain.featuresFor(contenders), ...ratios];
  }

  #featureOf(over: number, under: number): number {
    const pair = over * this.#firsts.length + under;
    const known = this.#features.get(pair);
    if (known !== undefined) return known;
    const [tops, bottoms] = [this.#octaves[over], this.#octaves[under]] as [
      Float32Array,
      Float32Array,
    ];
    const stepOf = (at: number): number =>
      Math.round(binsPerOctave * ((tops[at] as number) - (bottoms[at] as number)));
    let sum = 0;
    for (let at = 0; at < tops.length; at++) sum += stepOf(at);
    const lowest = Math.round(sum / tops.length - keyBinCount / 2);
    const bins = new Uint8ClampedArray(tops.length);
    for (let at = 0; at < bins.length; at++) bins[at] = stepOf(at) - lowest;
    const feature = this.bins.push(new Uint8Array(bins.buffer)) - 1;
    this.#features.set(pair, feature);
    this.#lowest[feature] = lowest;
    this.pairs.push([over, under]);
    return feature;
  }
}
