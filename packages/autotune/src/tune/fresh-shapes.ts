import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { sampling, vetoes } from "../policy.js";
import type { Run } from "./run.js";
import { Task } from "./task.js";
import { WarmStarts } from "./warm-starts.js";

/** Tells whether a shape is new to a run, and small enough to be timed before `end` with others. */
export function affordableUntil(run: Run, end: number): (problem: Problem) => boolean {
  const trials = sampling.leastShapes * (sampling.kernelsPerShape + 2);
  const milliseconds = (end - performance.now()) / trials;
  return (problem) => {
    const task = new Task(run, problem, 0);
    return !run.history.has(task.key) && task.trialMilliseconds <= milliseconds;
  };
}

/** How many fresh shapes are worth timing, of `most`. A lone kernel only has to be checked. */
export function shapesWorthTiming(tuned: readonly Task[], most: number): number {
  if (!tuned.every(({ exhausted }) => exhausted)) return most;
  const passed = tuned.flatMap(({ standings }) => standings.ranking().map(({ name }) => name));
  return new Set(passed).size > 1 ? most : sampling.forLoneKernel;
}

/**
 * What a selector might well answer for a shape: of the kernels that did well nearby, the best
 * estimated in turns with the nearest. Most are compiled already, and no space has to be surveyed.
 */
export function provenKernels({ history }: Run, task: Task): Kernel[] {
  const { space, problem } = task;
  const pool = new Set<KernelChoice>();
  for (const kernel of history.winnersNear(problem, sampling.pool.fromEach)) {
    if (pool.add(kernel).size >= sampling.pool.size) break;
  }
  const nearestFirst = [...pool]
    .flatMap((kernel) => space.join(kernel) ?? [])
    .map((choice) => ({ choice, slowdown: space.slowdownOf(choice) }))
    .filter(({ slowdown }) => slowdown <= vetoes.outclassed);
  const inTurns = nearestFirst
    .toSorted((first, second) => first.slowdown - second.slowdown)
    .flatMap((estimated, turn) => [estimated, nearestFirst[turn] ?? estimated]);
  const kernels = new Set<Kernel>();
  for (const { choice } of inTurns) {
    const kernel = space.resolve(choice);
    if (kernel && kernels.add(kernel).size >= sampling.kernelsPerShape) break;
  }
  return [...kernels];
}

/** The best estimates of all, if there are cores to compile them while the device is busy. */
export function promisingKernels(run: Run, task: Task): readonly Kernel[] {
  const { leastCompiles, kernels } = sampling.exploring;
  if (run.runners[0].parallelCompiles < leastCompiles) return [];
  return new WarmStarts(run, task, 2 * kernels).favourites;
}

/** The kernels that may be the fastest on a shape that gets no search, tried before or not. */
export function likeliestKernels(run: Run, task: Task): Kernel[] {
  return new WarmStarts(run, task, sampling.kernelsPerShape).withRunnersUp;
}
