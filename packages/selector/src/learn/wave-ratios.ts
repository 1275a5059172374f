// Which of two tilings is faster turns on how many waves each takes. Comparing their ratio settles
// in one split what comparing sizes would need dozens for.
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { evaluateExpression } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import type { TimingTable } from "./timing-table.js";

const mostRatios = 100;
/** How many of the favourites' counts of waves are worked out, the commonest first. */
const mostKernels = 80;

/** An empty problem takes no waves, and must not divide by them. */
const leastWaves = 0.001;

export function ratioOf(over: string | undefined, under: string | undefined): string {
  return `(${over}) / max(${under}, ${leastWaves})`;
}

/** Features, and a quick way to their values. */
export interface WaveRatios {
  readonly features: readonly string[];
  valuesOn(problem: Problem): number[];
}

/** The ratios between the commonest tilings of each variant. `favourites` repeat as they are wanted. */
export function waveRatios(
  { wavesOf }: TimingTable,
  favourites: readonly SelectorKernel[],
): WaveRatios {
  const commonest = [...groupBy(favourites, ({ name }) => name).values()]
    .sort((first, second) => second.length - first.length)
    .slice(0, mostKernels)
    .flatMap((same) => {
      const kernel = same[0] as SelectorKernel;
      const waves = wavesOf?.(kernel);
      return waves ? { variant: kernel.variant, waves, count: same.length } : [];
    });
  const tilings = [
    ...groupBy(commonest, ({ variant, waves }) => `${variant} ${waves}`).values(),
  ].map((same) => ({
    ...(same[0] as (typeof same)[0]),
    count: same.reduce((sum, of) => sum + of.count, 0),
  }));
  const pairs = tilings
    .flatMap((first, at) =>
      tilings
        .slice(at + 1)
        .filter(({ variant }) => variant === first.variant)
        .map((second) => ({
          over: first.waves,
          under: second.waves,
          merit: first.count * second.count,
        })),
    )
    .sort((first, second) => second.merit - first.merit)
    .slice(0, mostRatios);
  const terms = [...new Set(pairs.flatMap(({ over, under }) => [over, under]))];
  const places = pairs.map(
    ({ over, under }) => [terms.indexOf(over), terms.indexOf(under)] as const,
  );
  return {
    features: pairs.map(({ over, under }) => ratioOf(over, under)),
    valuesOn(problem): number[] {
      const waves = terms.map((term) => Number(evaluateExpression(term, problem)));
      return places.map(
        ([over, under]) => (waves[over] as number) / Math.max(waves[under] as number, leastWaves),
      );
    },
  };
}
