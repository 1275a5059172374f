import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { searching, warmStarts } from "../policy.js";
import type { Entrant } from "../runner/runner.js";
import { type StrategyName, strategyOn } from "../search/create-strategy.js";
import type { Strategy } from "../search/strategy.js";
import { pause } from "../time-limit.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";
import { type SurveyedSpace, WarmStarts } from "./warm-starts.js";

/** One variant's part in the search of a problem. */
interface Arm extends SurveyedSpace {
  readonly strategy: Strategy;
  asked: number;
  bestMicros: number;
  /** Proposals in a row that did not apply or were hopeless. */
  refused: number;
}

/** The search of one problem: a strategy for each variant, and more trials for the faster ones. */
export class ProblemSearch {
  readonly task: Task;
  /** The time given to it so far, in this run and, by the count of its trials, in earlier ones. */
  spentMilliseconds: number;
  /** The untuned choice, and then what has won before, whatever its estimate. */
  readonly #firstOfAll: readonly Kernel[];
  readonly #warmStarts: WarmStarts;
  readonly #arms: Arm[];

  constructor(run: Run, task: Task, hints: readonly KernelChoice[], name: StrategyName) {
    this.task = task;
    const proven = [...hints.map((hint) => task.space.join(hint)), nearestWinner(run, task)];
    this.#firstOfAll = [
      task.space.untuned,
      ...proven.map((choice) => choice && task.space.resolve(choice)),
    ].filter((kernel) => kernel !== undefined);
    this.#warmStarts = new WarmStarts(run, task, warmStarts.count);
    this.spentMilliseconds = task.standings.micros.size * task.trialMilliseconds;
    const starts = [...this.#firstOfAll.slice(1), ...this.#warmStarts.kernels];
    this.#arms = this.#warmStarts.spaces.map((space) => {
      const own = starts.filter(({ variant }) => variant === space.variant.name);
      const strategy = strategyOn(
        name,
        space,
        own.map(({ parameters }) => parameters),
      );
      return { ...space, strategy, asked: 0, bestMicros: Number.POSITIVE_INFINITY, refused: 0 };
    });
    for (const tried of task.standings.micros.keys()) {
      const kernel = run.history.entrant(tried);
      if (kernel) this.learn(kernel);
    }
  }

  /** Claims the next kernels to try: the untuned choice, warm starts, and new proposals. */
  async propose(count: number): Promise<Kernel[]> {
    const { task } = this;
    const batch: Kernel[] = [];
    for (const kernel of this.#firstOfAll)
      if (batch.length < count) batch.push(...task.claim([kernel]));
    const wanted = Math.min(Math.ceil(warmStarts.batchShare * count), count - batch.length);
    batch.push(...task.claimFrom(this.#warmStarts.kernels, wanted));
    let sliceStart = performance.now();
    for (let arm = this.#nextArm(); arm && batch.length < count; arm = this.#nextArm()) {
      const kernel = this.#ask(arm);
      if (kernel) batch.push(kernel);
      if (performance.now() - sliceStart < searching.sliceMilliseconds) continue;
      await pause(0);
      sliceStart = performance.now();
    }
    // When all else has failed, the last resort may still do.
    if (batch.length > 0 || task.bestMicros !== undefined) return batch;
    return task.claim(task.space.defaults);
  }

  /** Tells the strategies how a kernel did. */
  learn({ name, variant, parameters }: Entrant): void {
    const arm = this.#arms.find((of) => of.variant.name === variant);
    const micros = this.task.standings.micros.get(name) ?? Number.POSITIVE_INFINITY;
    if (!arm) return;
    arm.strategy.tell(parameters, Number.isFinite(micros) ? micros : null);
    arm.bestMicros = Math.min(arm.bestMicros, micros);
  }

  #nextArm(): Arm | undefined {
    const best = Math.min(...this.#arms.map(({ bestMicros }) => bestMicros));
    const speedOf = (arm: Arm): number =>
      Number.isFinite(arm.bestMicros) && arm.bestMicros > 0
        ? best / arm.bestMicros
        : this.#warmStarts.promiseOf(arm);
    const merit = (arm: Arm): number => speedOf(arm) ** searching.greed / (arm.asked + 0.5);
    return this.#arms
      .filter(({ refused }) => refused < searching.mostRefused)
      .sort((first, second) => merit(second) - merit(first))[0];
  }

  #ask(arm: Arm): Kernel | undefined {
    const [parameters] = arm.strategy.ask(1);
    const choice = parameters && { variant: arm.variant.name, parameters };
    const kernel = choice && this.task.adopt(choice);
    if (!kernel) {
      if (parameters) arm.strategy.tell(parameters, null);
      arm.refused += parameters ? 1 : searching.mostRefused;
      return undefined;
    }
    arm.refused = 0;
    arm.asked++;
    if (this.task.claim([kernel]).length > 0) return kernel;
    // Tried already, or about to be, in which case its time comes later.
    if (this.task.standings.micros.has(kernel.name)) this.learn(kernel);
    return undefined;
  }
}

/** The winner of the nearest problem that has been tuned, among those whose winner applies here. */
function nearestWinner({ history }: Run, { problem, space }: Task): KernelChoice | undefined {
  let looked = 0;
  for (const winner of history.racedWinnersNear(problem)) {
    const choice = space.join(winner);
    if (choice || ++looked >= warmStarts.reach) return choice;
  }
  return undefined;
}
