import type { Problem } from "@kernelpick/problem-key";
import { leastBy } from "../../learn/least-by.js";
import type { ShapeSampler } from "../../learn/shape-sampler.js";
import { sampling } from "../../policy.js";
import type { Batch } from "../batch.js";
import { Boundaries } from "../boundaries.js";
import {
  affordableUntil,
  likeliestKernels,
  promisingKernels,
  provenKernels,
  shapesWorthTiming,
} from "../fresh-shapes.js";
import { Headroom } from "../headroom.js";
import { vendorKernelsFor } from "../jobs.js";
import type { Run } from "../run.js";
import { runBatches } from "../scheduler.js";
import { Task } from "../task.js";

/**
 * Times the likeliest kernels on further shapes: on both sides of where winners change, where a
 * first selector is least sure or tuning has gained most, and at random.
 */
export function sampleShapes(
  run: Run,
  sampler: ShapeSampler,
  draftsDoubt: ((problem: Problem) => number) | undefined,
  tuned: readonly Task[],
  end: number,
): Promise<void> {
  const isAffordable = affordableUntil(run, end);
  const boundaries = new Boundaries(run, tuned);
  const headroom = new Headroom(run, tuned);
  const doubt = draftsDoubt ?? ((problem: Problem): number => headroom.around(problem));

  function drawn(index: number, reach: "near" | "far"): Task[] {
    const length = index % 2 === 0 ? sampling.doubtfulAmong : 1;
    const problems = Array.from({ length }, () => sampler.draw(isAffordable, reach) ?? []).flat();
    return leastBy(problems, 1, (problem) => -doubt(problem)).map(
      (problem) => new Task(run, problem, 0),
    );
  }

  async function* batches(): AsyncGenerator<Batch> {
    const most = shapesWorthTiming(
      tuned,
      Math.max(sampling.atLeast, sampling.perProblem * tuned.length),
    );
    for (let index = 0; index < most && performance.now() < end; index++) {
      const reach = index % sampling.farEvery === 1 ? "far" : "near";
      const bisects = sampler.hasRanges || index % sampling.boundaryEvery === 0;
      const sides = (bisects ? boundaries.next() : []).filter((of) => isAffordable(of.problem));
      const tasks = [...sides, ...drawn(index, reach)];
      if (tasks.length === 0 && reach === "near") return;
      for (const task of tasks) {
        headroom.add(task);
        const vendors = run.vendorMayWin ? await vendorKernelsFor(run, run.runners[0], task) : [];
        const proven = reach === "near" ? provenKernels(run, task) : [];
        const isEnough = proven.length === sampling.kernelsPerShape;
        const ours = isEnough
          ? [...proven, ...promisingKernels(run, task)]
          : likeliestKernels(run, task);
        const kernels = [task.space.untuned, vendors[0], ...ours];
        yield { task, entrants: task.claim(kernels) };
      }
    }
  }
  return runBatches(run, batches(), () => end);
}
