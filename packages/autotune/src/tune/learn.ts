import { explore, validate } from "./generalise.js";
import { Learner } from "./learner.js";
import type { Run } from "./run.js";
import { ShapeSampler } from "./sampling.js";
import type { Target } from "./target.js";
import type { Timetable } from "./timetable.js";
import type { TuneOptions, Tuning } from "./tuning.js";
import { sparingUnreached, untunedSelector } from "./untuned-rows.js";

/** Shapes to sample, however much time is left: a few for each tuned problem, and at least some. */
const mostShapes = { perProblem: 8, atLeast: 64, validating: 60 };
/** Fewer fresh shapes than this say less than cross-validation does. */
const leastValidated = 3;

type Lesson = Pick<Tuning, "selector" | "heldOutEfficiency" | "heldOutShapes" | "portfolio">;

/** Learns a selector, improves it on sampled shapes, and measures it on further ones. */
export async function learnAndValidate(
  run: Run,
  targets: readonly Target[],
  { samplingShare, learningShare, lastTrial }: Timetable,
  options: TuneOptions,
): Promise<Lesson> {
  if (!run.logbook.trials.some(({ outcome }) => outcome.status === "measured")) {
    const untuned = untunedSelector(run, targets);
    const selector = untuned && sparingUnreached(untuned, targets);
    return { selector, heldOutEfficiency: null, heldOutShapes: 0, portfolio: [] };
  }
  const { ranges = [], onPhase } = options;
  const tuned = targets.filter(({ bestMicros }) => bestMicros !== undefined);
  const sampler = new ShapeSampler(run, tuned, ranges);
  const learner = new Learner(run, targets, sampler, options);

  const portion = (share: number): number => share * Math.max(0, lastTrial - performance.now());

  if (!run.signal.aborted) {
    onPhase?.("sampling");
    await explore(run, sampler, learner.draft.doubt, {
      shapes: Math.max(mostShapes.atLeast, mostShapes.perProblem * tuned.length),
      end: performance.now() + portion(samplingShare),
    });
  }
  const learnt = run.signal.aborted ? learner.draft : learner.within(portion(learningShare));

  onPhase?.("validating");
  const { portfolio, heldOutEfficiency } = learnt;
  const selector = sparingUnreached(learnt.selector, targets);
  const allowance = { shapes: mostShapes.validating, end: lastTrial };
  const efficiencies = await validate(run, sampler, selector, allowance);
  if (efficiencies.length < leastValidated) {
    return { selector, portfolio, heldOutEfficiency, heldOutShapes: 0 };
  }
  const logarithms = efficiencies.reduce((sum, efficiency) => sum + Math.log(efficiency), 0);
  const heldOutShapes = efficiencies.length;
  return {
    selector,
    portfolio,
    heldOutEfficiency: Math.exp(logarithms / heldOutShapes),
    heldOutShapes,
  };
}
