import type { Committee } from "./committee.js";
import type { Sample } from "./examples.js";
import { type Lesson, label } from "./lessons.js";
import { type PortfolioStep, portfolioSteps } from "./portfolio.js";

/** A choice that was tried, and never came this near the best, is not considered. */
const contendingRegret = 0.1;
/** A further choice must add this much efficiency. */
const leastGain = 1e-4;

export function contendersOf(samples: readonly Sample[], choiceCount: number): Set<number> {
  const [near, far] = [new Set<number>(), new Set<number>()];
  for (const { choices, losses } of samples) {
    for (const [at, loss] of losses.entries()) {
      if (!Number.isNaN(loss)) (loss <= contendingRegret ? near : far).add(choices[at] as number);
    }
  }
  const all = Array.from({ length: choiceCount }, (_, choice) => choice);
  return new Set(all.filter((choice) => near.has(choice) || !far.has(choice)));
}

/**
 * The choices that together serve some lessons best, by the committee's verdict. Measurements
 * alone would favour whatever happened to be tried most, and leave the gaps between them unserved.
 */
export function shortlist(
  committee: Committee,
  lessons: readonly Lesson[],
  choiceCount: number,
  most: number,
): PortfolioStep[] {
  const opinions = committee.predict(lessons);
  const samples = lessons.map((lesson, at) =>
    label(lesson, opinions[at] ?? [], committee.syllabus),
  );
  const steps: PortfolioStep[] = [];
  for (const step of portfolioSteps(samples, choiceCount)) {
    const gain = step.efficiency - (steps.at(-1)?.efficiency ?? -1);
    if (steps.length >= most || gain < leastGain) break;
    steps.push(step);
  }
  return steps;
}
