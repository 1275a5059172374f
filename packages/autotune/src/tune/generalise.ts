import type { Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { type Selector, select } from "@kernelpick/selector";
import { Leads } from "./leads.js";
import type { Run } from "./run.js";
import type { ShapeSampler } from "./sampling.js";
import { type Batch, runBatches } from "./schedule.js";
import type { Target } from "./target.js";

/** How many shapes, at most, and until when. */
export interface Allowance {
  readonly shapes: number;
  readonly end: number;
}

const leadsPerShape = 8;
/** Shapes are kept small enough for this many to fit in the time. */
const leastShapes = 5;
/** Every second shape is the most doubtful of this many. */
const doubtfulAmong = 6;
/** One shape in this many lies far from the workload, to show the tree where its winners give out. */
const farEvery = 4;

/** Times the likeliest kernels on sampled shapes, half of them where a first selector is least sure. */
export async function explore(
  run: Run,
  sampler: ShapeSampler,
  doubt: (problem: Problem) => number,
  allowance: Allowance,
): Promise<void> {
  await measureSamples(run, allowance, (index, affordable) => {
    const drawn = Array.from({ length: index % 2 === 0 ? doubtfulAmong : 1 }, () =>
      sampler.draw(affordable, index % farEvery === 1 ? "far" : "near"),
    ).filter((target) => target !== undefined);
    const [target] = drawn.sort((first, second) => doubt(second.problem) - doubt(first.problem));
    return target && likeliestBatch(run, target, []);
  });
}

/**
 * Asks a selector about shapes that it has never seen, and times its answer beside the likeliest kernels.
 * Resolves to each shape's efficiency: the best time over that of the answer.
 */
export async function validate(
  run: Run,
  sampler: ShapeSampler,
  selector: Selector,
  allowance: Allowance,
): Promise<number[]> {
  const asked: { batch: Batch; answer: Kernel }[] = [];
  await measureSamples(run, allowance, (_index, affordable) => {
    const target = sampler.draw(affordable);
    const { variant, parameters } = (target && select(selector, target.problem).kernel) ?? {};
    if (!target || !variant || !parameters) return undefined;
    const answer = run.catalog.resolve(target.family, { variant, parameters });
    const batch = likeliestBatch(run, target, [answer]);
    asked.push({ batch, answer });
    return batch;
  });
  return asked.flatMap(({ batch: { target, entrants }, answer }) => {
    const { micros } = target.standings;
    // A shape that the time cut short would flatter the answer, which went first.
    if (!entrants.every(({ name }) => micros.has(name))) return [];
    const efficiency = (target.bestMicros ?? 0) / (micros.get(answer.name) ?? 0);
    return Number.isNaN(efficiency) ? [] : [efficiency];
  });
}

function likeliestBatch(run: Run, target: Target, first: readonly Kernel[]): Batch {
  const leads = new Leads(run, target, leadsPerShape).field;
  const kernels = [...first, ...target.defaults.slice(0, 1), ...leads];
  return { target, entrants: kernels.filter((kernel) => target.claim(kernel)) };
}

function measureSamples(
  run: Run,
  { shapes, end }: Allowance,
  batchFor: (index: number, trialMilliseconds: number) => Batch | undefined,
): Promise<void> {
  const affordable = (end - performance.now()) / (leastShapes * (leadsPerShape + 2));
  let index = 0;
  return runBatches(
    run,
    () => (index < shapes ? batchFor(index++, affordable) : undefined),
    () => end,
  );
}
