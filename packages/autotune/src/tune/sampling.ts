import type { Random } from "@kernelpick/kernels";
import { type Problem, ProblemError, schemaOf } from "@kernelpick/problem-key";
import { refusalOn } from "../refusal.js";
import type { Run } from "./run.js";
import { Target } from "./target.js";
import type { TuningRange } from "./tuning.js";

/** A sampled size lies within this many octaves of a tuned one. */
const spreads = { near: 1.5, far: 6 };
/** Real sizes are mostly multiples of a power of two, and a size of 1 mostly stays 1. */
const odds = { keepAlignment: 0.8, keepOne: 0.75, fromRange: 0.8 };
const greatestAlignment = 64;
const mostDraws = 50;

/** Draws shapes that were never measured: from the workload's ranges, or around its problems. */
export class ShapeSampler {
  readonly #run: Run;
  readonly #tuned: readonly Target[];
  readonly #ranges: readonly TuningRange[];
  readonly #drawn = new Set<string>();

  constructor(run: Run, tuned: readonly Target[], ranges: readonly TuningRange[]) {
    this.#run = run;
    this.#tuned = tuned;
    this.#ranges = ranges;
  }

  /** A new shape whose trials take at most this long each, if one can be found. */
  draw(trialMilliseconds: number, reach: keyof typeof spreads = "near"): Target | undefined {
    const { device, catalog, logbook } = this.#run;
    for (let draws = 0; draws < mostDraws; draws++) {
      const problem = pick(this.#propose(spreads[reach]), this.#run.random);
      if (!problem || refusalOn(device, problem, catalog.families)) continue;
      const target = new Target(this.#run, problem, 0);
      const known = this.#drawn.has(target.key) || logbook.has(target.key);
      if (known || target.family.exactOnly || target.trialMilliseconds > trialMilliseconds)
        continue;
      this.#drawn.add(target.key);
      return target;
    }
    return undefined;
  }

  /** About `count` shapes like those that are drawn, or as many as the time allows. */
  survey(count: number, milliseconds: number): Problem[] {
    // A draw from a model's ranges infers all its shapes, which is slow.
    const end = performance.now() + milliseconds;
    const problems: Problem[] = [];
    for (let draw = 0; draw < count && problems.length < count && performance.now() < end; draw++) {
      problems.push(...this.#propose(spreads.near));
    }
    return problems;
  }

  #propose(octaves: number): Problem[] {
    const { random } = this.#run;
    const range = random() < odds.fromRange ? pick(this.#ranges, random) : undefined;
    if (range) return range.sample(random);
    const base = pick(this.#tuned, random);
    if (!base) return [];
    const { problem, family } = base;
    const sizes = family.sizes.map((size) => [size, vary(Number(problem[size]), octaves, random)]);
    try {
      return [schemaOf(family).change(problem, Object.fromEntries(sizes))];
    } catch (error) {
      // Sizes drawn one by one need not go together, as when k comes out above n.
      if (error instanceof ProblemError) return [];
      throw error;
    }
  }
}

function vary(size: number, octaves: number, random: Random): number {
  if (size <= 1 && random() < odds.keepOne) return size;
  const alignment = size > greatestAlignment ? Math.min(size & -size, greatestAlignment) : 1;
  const step = random() < odds.keepAlignment ? Math.max(1, alignment) : 1;
  const varied = size * 2 ** (octaves * (2 * random() - 1));
  return step * Math.max(1, Math.round(varied / step));
}

function pick<Item>(items: readonly Item[], random: Random): Item | undefined {
  return items[Math.floor(random() * items.length)];
}
