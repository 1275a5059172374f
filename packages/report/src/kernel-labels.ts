import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";

export type Kernel = Omit<SelectorKernel, "predicate">;

/**
 * Short names for some kernels: the variant, and at most `detail` of the parameters in which it
 * differs from the others of that variant. Tile sizes say most about a kernel, so they come first;
 * those that only repeat a field of the problem come last.
 */
export function kernelLabels(
  kernels: Iterable<Kernel>,
  detail: number = Number.POSITIVE_INFINITY,
): Map<string, string> {
  const variants = groupBy(kernels, ({ family, variant }) => `${family}.${variant}`);
  return new Map(
    [...variants.values()].flatMap((alike) => {
      const shown = tellingParameters(alike).slice(0, detail);
      return alike.map(({ name, variant = name, parameters = {} }): [string, string] => {
        const values = shown.flatMap((key) =>
          key in parameters ? `${key}=${parameters[key]}` : [],
        );
        return [name, [variant, ...values].join(" ")];
      });
    }),
  );
}

function tellingParameters(alike: readonly Kernel[]): string[] {
  const names = new Set(alike.flatMap(({ parameters = {} }) => Object.keys(parameters)));
  const fields = builtInSchemas.get(alike[0]?.family ?? "").names;
  const rank = (name: string): number =>
    /^tile[^K]/.test(name) ? 0 : fields.includes(name) ? 2 : 1;
  const isAlone = alike.every(({ name }) => name === alike[0]?.name);
  return [...names]
    .filter(
      (name) => isAlone || new Set(alike.map(({ parameters }) => parameters?.[name])).size > 1,
    )
    .sort((first, second) => rank(first) - rank(second));
}
