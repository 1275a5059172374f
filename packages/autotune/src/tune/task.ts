import type { Kernel, KernelChoice, Work } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { KernelSpace } from "../kernel-space.js";
import { floorMicros } from "../measure/ceilings.js";
import { racing, searching, vetoes } from "../policy.js";
import type { Entrant } from "../runner/runner.js";
import type { Standings } from "../standings.js";
import type { Run } from "./run.js";

/** A problem in the course of a run: what has been tried on it, and what a trial costs. */
export class Task {
  readonly key: string;
  readonly problem: Problem;
  readonly space: KernelSpace;
  /** How often the workload calls it; 0 for a shape that was sampled. */
  readonly count: number;
  readonly work: Work;
  readonly floorMicros: number;
  /** Set once its search has nothing left to propose. */
  exhausted = false;
  /** How long a job of its had run when it was stopped for want of time, if one was. */
  abandonedAfter: number | undefined;
  readonly #run: Run;
  readonly #claimed = new Set<string>();
  readonly #durations: number[] = [];

  constructor(run: Run, problem: Problem, count: number) {
    this.#run = run;
    this.key = run.catalog.schemas.format(problem);
    this.problem = problem;
    this.space = new KernelSpace(problem, run);
    this.count = count;
    this.work = this.space.family.work(problem);
    this.floorMicros = floorMicros(this.work, problem.type, run.device, run.ceilings);
  }

  get standings(): Standings {
    return this.#run.history.standingsOf(this.key);
  }

  get bestMicros(): number | undefined {
    return this.standings.ranking()[0]?.micros;
  }

  /** The name of the kernel that its races speak for. */
  get winner(): string | undefined {
    return this.standings.winner(this.space.untuned?.name);
  }

  /** Whether it has had a proper search, in this run or earlier ones. */
  get isSearched(): boolean {
    const tried = this.standings.micros.size;
    return (
      this.exhausted ||
      tried >= searching.respectableTrials ||
      (tried > 0 && tried >= this.space.size)
    );
  }

  /** Whether another run would only refine its result. */
  get isSettled(): boolean {
    return this.isSearched && (this.winner !== undefined || this.bestMicros === undefined);
  }

  get abandoned(): boolean {
    return this.abandonedAfter !== undefined;
  }

  /** Whether the budget is long enough for its race. */
  get affordsRace(): boolean {
    const milliseconds = racing.trialsPerRace * this.trialMilliseconds;
    return milliseconds <= racing.greatestShare * this.#run.budgetMilliseconds;
  }

  /** Whether a kernel has passed on it in this run, so that the time of a trial is known. */
  get isPaced(): boolean {
    return this.#durations.length > 0;
  }

  /** How long a trial takes: as seen on this problem, or else as forecast. */
  get trialMilliseconds(): number {
    const sorted = this.#durations.toSorted((first, second) => first - second);
    // The lower median, since a first trial also pays for setting the problem up.
    return sorted[(sorted.length - 1) >> 1] ?? this.#run.trialCost.trialMilliseconds(this);
  }

  observe(milliseconds: number): void {
    // The first trial also computes the reference, which says little of the trials to come.
    const count = this.#durations.push(milliseconds);
    if (count > 1 && count <= 4) this.#run.trialCost.observe(this, milliseconds);
  }

  /** Reserves those of some kernels that have had no trial, and are not about to. */
  claim<Own extends Entrant>(entrants: readonly (Own | undefined)[]): Own[] {
    return entrants.filter((entrant): entrant is Own => {
      if (!entrant || this.#claimed.has(entrant.name)) return false;
      if (this.standings.micros.has(entrant.name)) return false;
      this.#claimed.add(entrant.name);
      return true;
    });
  }

  /** Gives up a claim whose trial was never run. */
  release({ name }: Entrant): void {
    this.#claimed.delete(name);
  }

  /** The kernel that a choice comes to on this problem, if it applies and is worth a trial. */
  adopt(given: KernelChoice): Kernel | undefined {
    const { space } = this;
    const choice = space.join(given);
    const hasBar = space.untuned && !this.standings.failed(space.untuned.name);
    if (!choice || (hasBar && space.slowdownOf(choice) > vetoes.hopeless)) return undefined;
    return space.resolve(choice);
  }

  /** Claims up to `count` of some kernels, in their order, looking at no more than `reach`. */
  claimFrom(choices: Iterable<KernelChoice>, count: number, reach: number = Infinity): Kernel[] {
    const claimed: Kernel[] = [];
    const seen = new Set<KernelChoice>();
    for (const choice of choices) {
      if (claimed.length >= count || seen.size >= reach) break;
      if (!seen.has(choice)) claimed.push(...this.claim([this.adopt(choice)]));
      seen.add(choice);
    }
    return claimed;
  }
}
