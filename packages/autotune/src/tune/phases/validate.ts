import type { Kernel } from "@kernelpick/kernels";
import { type Selector, select } from "@kernelpick/selector";
import type { ShapeSampler } from "../../learn/shape-sampler.js";
import { sampling } from "../../policy.js";
import { affordableUntil, likeliestBatch } from "../fresh-shapes.js";
import type { Run } from "../run.js";
import { type Batch, runBatches } from "../scheduler.js";
import { Task } from "../task.js";
import type { Tuning } from "../tuning.js";

/**
 * Asks a selector about shapes that it has never seen, and times its answers beside the likeliest
 * kernels. Resolves to nothing if too few shapes fit in the time.
 */
export async function validateSelector(
  run: Run,
  sampler: ShapeSampler,
  selector: Selector,
  end: number,
): Promise<Pick<Tuning, "heldOutEfficiency" | "heldOutShapes"> | undefined> {
  const isAffordable = affordableUntil(run, end);
  const asked: (Batch & { answer: Kernel })[] = [];
  function* batches(): Generator<Batch> {
    for (let index = 0; index < sampling.validating && performance.now() < end; index++) {
      const problem = sampler.draw(isAffordable);
      if (!problem) return;
      const { variant, parameters } = select(selector, problem).kernel ?? {};
      if (!variant || !parameters) continue;
      const task = new Task(run, problem, 0);
      const answer = run.catalog.resolve(task.space.family, { variant, parameters });
      const batch = { ...likeliestBatch(run, task, answer), answer };
      asked.push(batch);
      yield batch;
    }
  }
  await runBatches(run, batches(), () => end);

  const logarithms = asked.flatMap(({ task, entrants, answer }) => {
    const { micros } = task.standings;
    // A shape that the time cut short would flatter the answer, which went first.
    if (!entrants.every(({ name }) => micros.has(name))) return [];
    const efficiency = (task.bestMicros ?? 0) / (micros.get(answer.name) ?? 0);
    return Number.isNaN(efficiency) ? [] : Math.log(efficiency);
  });
  const heldOutShapes = logarithms.length;
  if (heldOutShapes < sampling.leastValidated) return undefined;
  const sum = logarithms.reduce((total, logarithm) => total + logarithm);
  return { heldOutEfficiency: Math.exp(sum / heldOutShapes), heldOutShapes };
}
