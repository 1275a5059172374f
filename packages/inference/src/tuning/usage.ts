import { type Sizes, type Step, stepSymbols } from "@kernelpick/lowering";
import type { Problem } from "@kernelpick/problem-key";
import { hasWork, problemOf } from "../device/steps.js";

/** Tuning more sets of sizes would spread a small budget too thinly. */
const sampleSize = 4;
const guessedSize = 32;

/** The sizes that a plan has run with: an evenly spaced sample, and the latest. */
export class Usage {
  readonly #steps: readonly Step[];
  #sample: Sizes[] = [];
  #latest: Sizes | undefined;
  #runs = 0;
  #spacing = 1;

  constructor(steps: readonly Step[]) {
    this.#steps = steps;
  }

  note(sizes: Sizes): void {
    this.#latest = sizes;
    if (this.#runs++ % this.#spacing === 0) this.#sample.push(sizes);
    if (this.#sample.length <= sampleSize) return;
    this.#sample = this.#sample.filter((_, at) => at % 2 === 0);
    this.#spacing *= 2;
  }

  /** The calls that runs make, with how often. The first run counts once, as it may be a prompt's. */
  calls(): { problem: Problem; count: number }[] {
    const [first = this.#guess(), ...later] = this.#sample;
    if (this.#latest && this.#runs > 1) later.push(this.#latest);
    const weighted = later.map((sizes) => ({ sizes, count: (this.#runs - 1) / later.length }));
    return [{ sizes: first, count: 1 }, ...weighted].flatMap(({ sizes, count }) =>
      this.#steps
        .filter((step) => hasWork(step, sizes))
        .map((step) => ({ problem: problemOf(step, sizes), count })),
    );
  }

  #guess(): Sizes {
    const symbols = this.#steps.flatMap(stepSymbols);
    return Object.fromEntries(symbols.map((name) => [name, /batch/i.test(name) ? 1 : guessedSize]));
  }
}
