import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { builtInSchemas } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";

export type Kernel = Omit<SelectorKernel, "predicate">;

type Label = [name: string, label: string];

/** How many parameters describe a kernel that is the only one of its variant. */
const aloneDetail = 2;

/**
 * Short names for some kernels: the variant, and the parameters that it takes to tell each from
 * the others of that variant. Kernels share a label only if `detail` allows too few parameters.
 */
export function kernelLabels(
  kernels: Iterable<Kernel>,
  detail: number = Number.POSITIVE_INFINITY,
): Map<string, string> {
  const distinct = new Map([...kernels].map((kernel) => [kernel.name, kernel])).values();
  const variants = groupBy(distinct, ({ name, family, variant = name }) => `${family}.${variant}`);
  return new Map(
    [...variants.values()].flatMap((alike): Label[] => {
      const first = alike[0] as Kernel;
      const { name, variant = name } = first;
      if (alike.length > 1) return toldApart(alike, variant, detail);
      const shown = parametersOf(alike).slice(0, Math.min(detail, aloneDetail));
      return [[name, variant + shown.map((key) => settingOf(first, key)).join("")]];
    }),
  );
}

/** Adds a parameter in which the kernels differ, and goes on with those that agree in it. */
function toldApart(alike: readonly Kernel[], label: string, detail: number): Label[] {
  if (alike.length === 1 || detail === 0) return alike.map(({ name }) => [name, label]);
  const key = parametersOf(alike).find((key) => valueCount(alike, key) > 1);
  if (key === undefined) return alike.map(({ name }) => [name, name]);
  return [...groupBy(alike, (kernel) => settingOf(kernel, key))].flatMap(([setting, group]) =>
    toldApart(group, label + setting, detail - 1),
  );
}

/**
 * Tile sizes say most about a kernel, so they come first, and parameters that only repeat a field
 * of the problem come last. Otherwise, one with more values among these kernels comes earlier.
 */
function parametersOf(alike: readonly Kernel[]): string[] {
  const keys = new Set(alike.flatMap(({ parameters = {} }) => Object.keys(parameters)));
  const fields = builtInSchemas.get(alike[0]?.family ?? "").names;
  const rankOf = (key: string): number =>
    /^tile[^K]/.test(key) ? 0 : fields.includes(key) ? 2 : 1;
  return [...keys]
    .map((key) => ({ key, rank: rankOf(key), values: valueCount(alike, key) }))
    .sort((first, second) => first.rank - second.rank || second.values - first.values)
    .map(({ key }) => key);
}

function valueCount(kernels: readonly Kernel[], key: string): number {
  return new Set(kernels.map(({ parameters }) => parameters?.[key])).size;
}

function settingOf({ parameters = {} }: Kernel, key: string): string {
  return key in parameters ? ` ${key}=${parameters[key]}` : "";
}
