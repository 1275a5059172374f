import type { Problem } from "@kernelpick/problem-key";
import type { ShapeSampler } from "../../learn/shape-sampler.js";
import { sampling } from "../../policy.js";
import { affordableUntil, likeliestBatch } from "../fresh-shapes.js";
import type { Run } from "../run.js";
import { type Batch, runBatches } from "../scheduler.js";
import { Task } from "../task.js";

/** Times the likeliest kernels on sampled shapes, half of them where a first selector is least sure. */
export function sampleShapes(
  run: Run,
  sampler: ShapeSampler,
  doubt: (problem: Problem) => number,
  tuned: readonly Task[],
  end: number,
): Promise<void> {
  const isAffordable = affordableUntil(run, end);
  const most = Math.max(sampling.atLeast, sampling.perProblem * tuned.length);
  function* batches(): Generator<Batch> {
    for (let index = 0; index < most && performance.now() < end; index++) {
      const reach = index % sampling.farEvery === 1 ? "far" : "near";
      const drawn = Array.from({ length: index % 2 === 0 ? sampling.doubtfulAmong : 1 }, () =>
        sampler.draw(isAffordable, reach),
      ).filter((problem) => problem !== undefined);
      const [problem] = drawn.sort((first, second) => doubt(second) - doubt(first));
      if (problem) yield likeliestBatch(run, new Task(run, problem, 0));
      else if (reach === "near") return;
    }
  }
  return runBatches(run, batches(), () => end);
}
