import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import { areAllGuarded } from "../learn/guarded.js";
import { patience, racing, budgetShares as shares } from "../policy.js";
import { dominantOf } from "./priorities.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

/** How long the final races of some problems will take, if a run's runners share them. */
export function racesMilliseconds({ device, runners }: Run, tasks: readonly Task[]): number {
  const samples = (racing.samplesPerRace * traitsOf(device).sampleMicros.final) / 1000;
  const each = tasks
    .filter((task) => task.affordsRace)
    .map((task) => racing.trialsPerRace * task.trialMilliseconds + samples);
  return each.reduce((sum, milliseconds) => sum + milliseconds, 0) / runners.length;
}

/** When each phase of a run should end, as `performance.now()` tells the time. */
export class Timetable {
  readonly finalsEnd: number;
  /** After this, only the outputs are made. */
  readonly lastTrial: number;
  readonly #run: Run;
  readonly #earliestSearchEnd: number;
  readonly #comparingMilliseconds: number;
  readonly #samplingShare: number;
  readonly #learningShare: number;

  constructor(run: Run, tasks: readonly Task[], hasRanges: boolean) {
    const start = performance.now();
    const span = run.deadline - start;
    // A run that learns no tree, as for FFTs, gives its whole time to the search.
    const learnsTree = tasks.some(({ space }) => !space.family.exactOnly);
    const isPressed = [...dominantOf(tasks)].some(
      (task) => !task.affordsRace && task.trialMilliseconds < patience.greatestShare * span,
    );
    const treeSpan = learnsTree ? span * (isPressed ? shares.whenPressed : 1) : 0;
    const round = tasks.reduce((sum, task) => sum + task.trialMilliseconds, 0);
    const isAmple = shares.whenAmple.trials * round <= span * run.runners.length;
    const isGuarded = areAllGuarded(tasks, run);
    const comparisons = Number(tasks.length > 1) + Number(run.vendorMayWin);
    this.#run = run;
    const extra = (phase: "sampling" | "learning"): number =>
      isAmple ? shares.whenAmple[phase] + (isGuarded ? shares.forCorrections[phase] : 0) : 0;
    this.#samplingShare = shares.sampling + (hasRanges ? shares.forRanges : 0) + extra("sampling");
    this.#learningShare = shares.learning + extra("learning");
    this.#earliestSearchEnd = start + shares.search * span;
    this.#comparingMilliseconds = comparisons * shares.comparing * treeSpan;
    this.lastTrial = run.deadline - shares.closing * span;
    this.finalsEnd =
      this.lastTrial - (this.#samplingShare + this.#learningShare + shares.validating) * treeSpan;
  }

  /** What is left for the search and the final races together, on all runners. */
  searchMilliseconds(): number {
    const left = this.finalsEnd - performance.now() - this.#comparingMilliseconds;
    return left * this.#run.runners.length;
  }

  /** Given the problems taken on so far, whose races are yet to come. */
  searchEnd(admitted: readonly Task[]): number {
    const latest = this.finalsStart(admitted) - this.#comparingMilliseconds;
    return Math.max(this.#earliestSearchEnd, latest);
  }

  finalsStart(admitted: readonly Task[]): number {
    return this.finalsEnd - racesMilliseconds(this.#run, admitted);
  }

  samplingEnd(): number {
    const later = this.#learningShare + shares.validating;
    return performance.now() + this.#portion(this.#samplingShare, later);
  }

  learningMilliseconds(): number {
    return this.#portion(this.#learningShare, shares.validating);
  }

  /** The last phases divide whatever the earlier ones have left. */
  #portion(own: number, later: number): number {
    return (own / (own + later)) * Math.max(0, this.lastTrial - performance.now());
  }
}
