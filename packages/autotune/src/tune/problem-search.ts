import type { Kernel, KernelChoice, Variant } from "@kernelpick/kernels";
import type { Space } from "@kernelpick/predicates";
import type { Entrant } from "../runner/runner.js";
import { createStrategy, type Strategy, type StrategyName } from "../search/index.js";
import { Leads } from "./leads.js";
import type { Run } from "./run.js";
import type { Target } from "./target.js";

/** One variant's part in the search of a problem. */
interface Arm {
  readonly variant: Variant;
  readonly strategy: Strategy;
  asked: number;
  bestMicros: number;
  /** Proposals in a row that did not apply or were hopeless. */
  refused: number;
}

/** How many leads are followed, and the share of a batch that they may take. */
const leading = { count: 12, share: 0.7 };
/** An arm ends after this many useless proposals in a row. */
const mostRefused = 24;
/** A variant a fifth slower than the best gets about half as many trials. */
const greed = 4;

/** The search of one problem: a strategy for each variant, and more trials for the faster ones. */
export class ProblemSearch {
  readonly target: Target;
  /** The time given to it so far, in this run and, by the count of its trials, in earlier ones. */
  spentMilliseconds: number;
  readonly #run: Run;
  readonly #hints: readonly KernelChoice[];
  readonly #leads: Leads;
  readonly #arms: Arm[];

  constructor(run: Run, target: Target, hints: readonly KernelChoice[], strategy: StrategyName) {
    this.#run = run;
    this.target = target;
    this.#hints = hints;
    this.#leads = new Leads(run, target, leading.count);
    this.spentMilliseconds = target.standings.micros.size * target.trialMilliseconds;
    const starts = this.#starts().flatMap((choice) => target.adopt(choice) ?? []);
    this.#arms = [...target.spaces].map(([variant, space]) =>
      this.#armFor(variant, space, starts, strategy),
    );
    for (const name of target.standings.micros.keys()) this.learn(run.logbook.entrant(name));
  }

  /** Claims the next kernels to try: the untuned choice, leads, and new proposals. */
  propose(count: number): Kernel[] {
    const { target } = this;
    const untuned = target.defaults.slice(0, 1).filter((kernel) => target.claim(kernel));
    const wanted = Math.min(Math.ceil(leading.share * count), count - untuned.length);
    const batch = [
      ...untuned,
      ...target.claimFrom(this.#starts(), wanted, Number.POSITIVE_INFINITY),
    ];
    for (let arm = this.#nextArm(); arm && batch.length < count; arm = this.#nextArm()) {
      const kernel = this.#ask(arm);
      if (kernel) batch.push(kernel);
    }
    // When all else has failed, the last resort may still do.
    if (batch.length > 0 || target.bestMicros !== undefined) return batch;
    return target.defaults.filter((kernel) => target.claim(kernel));
  }

  /** Tells the strategies how a kernel did. */
  learn({ name, variant, parameters }: Entrant): void {
    const arm = this.#arms.find((of) => of.variant.name === variant);
    const micros = this.target.standings.micros.get(name) ?? Number.POSITIVE_INFINITY;
    if (!arm) return;
    arm.strategy.tell(parameters, Number.isFinite(micros) ? micros : null);
    arm.bestMicros = Math.min(arm.bestMicros, micros);
  }

  #starts(): KernelChoice[] {
    return [...this.#hints, ...this.#leads.kernels];
  }

  #armFor(variant: Variant, space: Space, starts: readonly Kernel[], name: StrategyName): Arm {
    const { target } = this;
    const strategy = createStrategy(name, space, {
      seed: Math.floor(2 ** 31 * this.#run.random()),
      starts: starts.filter((of) => of.variant === variant.name).map((of) => of.parameters),
      prior:
        variant.estimateMicros &&
        ((parameters) => target.estimateMicros({ variant: variant.name, parameters })),
    });
    return { variant, strategy, asked: 0, bestMicros: Number.POSITIVE_INFINITY, refused: 0 };
  }

  #nextArm(): Arm | undefined {
    const best = Math.min(...this.#arms.map(({ bestMicros }) => bestMicros));
    const speedOf = ({ variant, bestMicros }: Arm): number =>
      Number.isFinite(bestMicros) && bestMicros > 0
        ? best / bestMicros
        : this.#leads.promiseOf(variant.name);
    const merit = (arm: Arm): number => speedOf(arm) ** greed / (arm.asked + 0.5);
    return this.#arms
      .filter(({ refused }) => refused < mostRefused)
      .sort((first, second) => merit(second) - merit(first))[0];
  }

  #ask(arm: Arm): Kernel | undefined {
    const [parameters] = arm.strategy.ask(1);
    const choice = parameters && { variant: arm.variant.name, parameters };
    const kernel = choice && this.target.adopt(choice);
    if (!kernel) {
      if (parameters) arm.strategy.tell(parameters, null);
      arm.refused += parameters ? 1 : mostRefused;
      return undefined;
    }
    arm.refused = 0;
    arm.asked++;
    if (this.target.claim(kernel)) return kernel;
    // Tried already, or about to be, in which case its time comes later.
    if (this.target.standings.micros.has(kernel.name)) this.learn(kernel);
    return undefined;
  }
}
