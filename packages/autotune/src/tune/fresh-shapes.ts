import type { Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { sampling } from "../policy.js";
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

/** The kernels that are worth timing on a shape that gets no search. */
export function likeliestKernels(run: Run, task: Task): Kernel[] {
  return new WarmStarts(run, task, sampling.kernelsPerShape).withRunnersUp;
}
