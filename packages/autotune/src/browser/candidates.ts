import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { holds } from "@kernelpick/predicates";
import { type Selector, type SelectorKernel, select } from "@kernelpick/selector";
import type { Run } from "../tune/run.js";
import type { Target } from "../tune/target.js";

export const mostCandidates = 16;
/** Of the shortlist's own ranking. Further down it holds mostly last resorts. */
const mostRanked = 6;
/** A kernel whose estimate is this many times the untuned choice's would only hold the GPU up. */
const hopelessRatio = 5;

/** The shortlist's answer, the untuned choice, the next answers, and then its likeliest others. */
export function candidatesFor(target: Target, run: Run, shortlist: Selector): Kernel[] {
  const { problem, defaults, family } = target;
  const { device, catalog } = run;
  const applicable = ({
    family: op,
    variant: name,
    parameters,
  }: SelectorKernel): KernelChoice[] => {
    const variant = op === family.name && family.variants.find((of) => of.name === name);
    if (!variant || !parameters || variant.language !== device.language) return [];
    const choice = { variant: variant.name, parameters };
    // One that was shipped for another layout or type may have a twin for this one.
    const applies = holds(variant.predicate(parameters), { ...problem, device });
    return [applies ? choice : (target.adopt(choice) ?? [])].flat();
  };
  const estimate = (choice: KernelChoice): number => target.estimateMicros(choice) ?? 0;
  const bar = hopelessRatio * (defaults[0] ? estimate(defaults[0]) : 0);
  const isHopeful = (choice: KernelChoice): boolean => bar === 0 || estimate(choice) <= bar;

  const ranked = select(shortlist, problem, { device, top: mostRanked }).ranking.flatMap(
    applicable,
  );
  // A shortlist has nothing for an FFT's length that it never met, but the planner has.
  const plans = [...(family.exactOnly ? target.spaces : [])].flatMap(([{ name }, space]) =>
    Array.from(space, (parameters) => ({ variant: name, parameters })),
  );
  const others = [...shortlist.kernels.flatMap(applicable), ...plans].sort(
    (a, b) => estimate(a) - estimate(b),
  );
  const candidates = new Set<Kernel>();
  for (const choice of [...ranked.slice(0, 1), ...defaults.slice(0, 1), ...ranked, ...others]) {
    if (candidates.size < mostCandidates && isHopeful(choice))
      candidates.add(catalog.resolve(family, choice));
  }
  return [...candidates];
}
