import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Kernel, KernelChoice } from "@kernelpick/kernels";
import { buildSpace, holds } from "@kernelpick/predicates";
import { type Selector, type SelectorKernel, select } from "@kernelpick/selector";
import type { KernelSpace } from "../kernel-space.js";
import { shortlisting, vetoes } from "../policy.js";

/** The shortlist's answer, the untuned choice, the next answers, and then its likeliest others. */
export function candidatesFor(
  space: KernelSpace,
  device: DeviceInfo,
  shortlist: Selector,
): Kernel[] {
  const { problem, defaults, family } = space;
  function applicable({ family: op, variant: name, parameters }: SelectorKernel): KernelChoice[] {
    const variant = op === family.name && family.variants.find((of) => of.name === name);
    if (!variant || !parameters || variant.language !== device.language) return [];
    const choice = { variant: variant.name, parameters };
    // One that was shipped for another layout or type may have a twin for this one.
    const applies = holds(variant.predicate(parameters), { ...problem, device });
    return [applies ? choice : (space.join(choice) ?? [])].flat();
  }
  const estimate = (choice: KernelChoice): number => space.estimateMicros(choice) ?? 0;

  const { ranking } = select(shortlist, problem, { device, top: shortlisting.mostRanked });
  const ranked = ranking.flatMap(applicable);
  // A shortlist has nothing for an FFT's length that it never met, but the planner has.
  const plans = [...(family.exactOnly ? space.offered : [])].flatMap(([{ name }, definition]) =>
    Array.from(buildSpace(definition), (parameters) => ({ variant: name, parameters })),
  );
  const others = [...shortlist.kernels.flatMap(applicable), ...plans].sort(
    (a, b) => estimate(a) - estimate(b),
  );
  const candidates = new Set<Kernel>();
  for (const choice of [...ranked.slice(0, 1), ...defaults.slice(0, 1), ...ranked, ...others]) {
    if (candidates.size >= shortlisting.mostCandidates) break;
    const kernel = space.slowdownOf(choice) <= vetoes.hopeless && space.resolve(choice);
    if (kernel) candidates.add(kernel);
  }
  return [...candidates];
}
