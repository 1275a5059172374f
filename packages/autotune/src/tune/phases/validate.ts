import { type Selector, select } from "@kernelpick/selector";
import type { ShapeSampler } from "../../learn/shape-sampler.js";
import type { Contest, Gains } from "../../learn/withdraw.js";
import { sampling } from "../../policy.js";
import type { Entrant } from "../../runner/runner.js";
import type { Batch } from "../batch.js";
import { affordableUntil, likeliestKernels, shapesWorthTiming } from "../fresh-shapes.js";
import { vendorKernelsFor } from "../jobs.js";
import type { Run } from "../run.js";
import { runBatches } from "../scheduler.js";
import { Task } from "../task.js";

/** How a selector did on shapes that it had never seen. */
export interface Validation {
  /** On the shapes where the likeliest kernels ran too: the best time over that of its answer. */
  readonly efficiencies: readonly number[];
  readonly contests: readonly Contest[];
}

interface Question extends Batch {
  /** The runtime's answer, and the tree's own, which an export gives. */
  readonly answer: Entrant;
  readonly unguarded: Entrant;
  readonly vendors: Entrant | undefined;
  readonly isThorough: boolean;
  /** Kept here, since a vendor's kernel that is only compared with leaves no trial. */
  vendorMicros?: number;
}

/**
 * Asks a selector about fresh shapes, and races its answers against the untuned choice and the
 * vendor's. For the first part of the time, the likeliest other kernels run too.
 */
export async function validateSelector(
  run: Run,
  sampler: ShapeSampler,
  selector: Selector,
  tuned: readonly Task[],
  end: number,
): Promise<Validation> {
  const most = shapesWorthTiming(tuned, sampling.racing);
  const isAffordable = affordableUntil(run, end);
  const thoroughEnd = end - (1 - sampling.thoroughShare) * (end - performance.now());
  const asked: Question[] = [];
  async function* questions(): AsyncGenerator<Batch> {
    for (let index = 0; index < most && performance.now() < end; index++) {
      const problem = sampler.draw(isAffordable);
      if (!problem) return;
      const hasTime = index < sampling.validating && performance.now() < thoroughEnd;
      const isThorough = hasTime || index < sampling.leastValidated;
      const question = await ask(run, new Task(run, problem, 0), selector, isThorough);
      if (!question) continue;
      asked.push(question);
      yield question;
    }
  }
  await runBatches(run, questions(), () => end);
  // A library's own choice may round more than our checks allow, which says nothing of the tree.
  const judged = asked.filter(
    ({ task, answer, unguarded }) =>
      ![answer, unguarded].some((of) => "peer" in of && task.standings.failed(of.name)),
  );
  return { efficiencies: judged.flatMap(efficiencyOf), contests: judged.flatMap(contestOf) };
}

async function ask(
  run: Run,
  task: Task,
  selector: Selector,
  isThorough: boolean,
): Promise<Question | undefined> {
  const [firstChoice] = await vendorKernelsFor(run, run.runners[0], task);
  const vendors = firstChoice && { ...firstChoice, forComparison: !run.vendorMayWin };
  const listed = [task.space.answerOf(selector), select(selector, task.problem).kernel];
  const [answer, unguarded] = listed.map((kernel) => {
    const { variant, parameters, vendor } = kernel ?? {};
    if (vendor) return vendors;
    return variant && parameters && run.catalog.resolve(task.space.family, { variant, parameters });
  });
  if (!answer || !unguarded) return undefined;
  const others = isThorough ? likeliestKernels(run, task) : [];
  const question: Question = {
    task,
    entrants: task.claim([task.space.untuned, answer, unguarded, vendors, ...others]),
    answer,
    unguarded,
    vendors,
    isThorough,
    onTrial(entrant, _milliseconds, micros): void {
      if (entrant === vendors && micros) question.vendorMicros = micros;
    },
  };
  return question;
}

function efficiencyOf({ task, entrants, answer, vendors, isThorough }: Question): number[] {
  const { micros } = task.standings;
  // A shape that the time cut short would flatter the answer, which went early.
  const isWhole = entrants.every((entrant) => entrant === vendors || micros.has(entrant.name));
  const efficiency = (task.bestMicros ?? 0) / (micros.get(answer.name) ?? Number.NaN);
  return isThorough && isWhole && !Number.isNaN(efficiency) ? [efficiency] : [];
}

function contestOf({
  task: { space, standings },
  answer,
  unguarded,
  vendorMicros,
}: Question): Contest[] {
  const microsOf = (entrant: Entrant | undefined): number | undefined =>
    entrant && standings.micros.get(entrant.name);
  const [untuned, runtimes, trees] = [space.untuned, answer, unguarded].map(microsOf);
  if (!runtimes || !trees || !untuned || !Number.isFinite(untuned)) return [];
  const gainsOf = (micros: number): Gains => ({
    gain: untuned / micros,
    peerGain: vendorMicros && vendorMicros / micros,
  });
  return [{ space, ...gainsOf(trees), guarded: { ...gainsOf(runtimes), kernel: answer.name } }];
}
