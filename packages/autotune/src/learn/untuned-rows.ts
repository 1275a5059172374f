/** Parts of a selector that rest on a family's own guesses, for what a run never measured. */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Kernel } from "@kernelpick/kernels";
import { always, and, equal } from "@kernelpick/predicates";
import { schemaOf } from "@kernelpick/problem-key";
import {
  createSelector,
  declareSchemas,
  type Library,
  type RowsLibrary,
  type Selector,
  type SelectorKernel,
  select,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import type { KernelSpace } from "../kernel-space.js";
import { learning, vetoes } from "../policy.js";

type Row = RowsLibrary["rows"][number];

/** For a run that ended before it timed anything: the last resorts, unless they were seen to fail. */
export function untunedSelector(
  device: DeviceInfo,
  untried: readonly KernelSpace[],
): Selector | null {
  if (untried.length === 0) return null;
  const kernels: SelectorKernel[] = [];
  const entries = [...new Set(untried.map(({ family }) => family))].map((family) => {
    const own = family.exactOnly ? [] : untried.filter((space) => space.family === family);
    const lastResorts = own.flatMap(({ defaults }) => defaults.slice(-1));
    const library: Library = family.exactOnly
      ? { kind: "planner" }
      : {
          kind: "fallback",
          kernels: [...new Set(lastResorts.map((one) => positionIn(kernels, one)))],
        };
    return { value: family.name, library };
  });
  const library = { kind: "map", feature: "op", entries } as const;
  const schemas = declareSchemas(untried.map(({ family }) => schemaOf(family)));
  return sparingUnreached(
    createSelector({ ...schemas, devices: [device], kernels, library }),
    untried,
  );
}

/**
 * Gives a row of its own to each problem that the run never reached and the selector would fail.
 * A tree that was learnt from few problems can be far off on the others, and an export can neither
 * check it by the estimates nor fall back on an untuned choice. The problems come weightiest first.
 */
export function sparingUnreached(selector: Selector, untried: readonly KernelSpace[]): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  const spared = untried
    .filter(({ family }) => !family.exactOnly)
    .slice(0, learning.mostReviewed)
    .flatMap((space) => {
      const kernel = replacementFor(space, selector);
      return kernel ? [{ space, kernel }] : [];
    });
  const kernels = [...selector.kernels];
  const rowFor = ({ space, kernel }: (typeof spared)[number]): Row => {
    const { op: _, ...fields } = space.problem;
    const isUntuned = kernel.name === space.untuned?.name;
    return {
      label: `not reached, so ${isUntuned ? "left untuned" : "chosen by the estimates"}`,
      predicate: and(
        ...Object.entries(fields).map(([field, value]) => equal(field, value)),
        equal("device.backend", selector.devices[0]?.backend ?? ""),
      ),
      library: { kind: "single", kernel: positionIn(kernels, kernel) },
    };
  };
  const libraries = new Map(library.entries.map((entry) => [entry.value, entry.library]));
  for (const [op, own] of groupBy(spared, ({ space }) => space.problem.op)) {
    const learnt = libraries.get(op);
    const rest = learnt ? [{ predicate: always, library: learnt }] : [];
    libraries.set(op, { kind: "rows", rows: [...own.map(rowFor), ...rest] });
  }
  const entries = [...libraries].map(([value, library]) => ({ value, library }));
  const added = declareSchemas(spared.map(({ space }) => schemaOf(space.family)));
  return createSelector({
    ...selector,
    ...(added.schemas && { schemas: { ...added.schemas, ...selector.schemas } }),
    kernels,
    library: { ...library, entries },
  });
}

/** The kernel that a problem should get, unless the selector's own tables and trees give it that. */
function replacementFor(space: KernelSpace, selector: Selector): Kernel | undefined {
  const { variant, parameters, vendor, name } = space.answerOf(selector) ?? {};
  if (vendor) return undefined;
  const choice = variant && parameters && { variant, parameters };
  const { kernel, via } = select(selector, space.problem);
  if (!choice || via === "fallback" || space.slowdownOf(choice) > vetoes.outclassed) {
    return space.untuned;
  }
  const isListed = kernel && kernel.name === name && selector.kernels.includes(kernel);
  return isListed ? undefined : space.resolve(choice);
}

/** Where a kernel is in a selector's list, to which it is added if it is new. */
function positionIn(kernels: SelectorKernel[], kernel: Kernel): number {
  const known = kernels.findIndex(({ name }) => name === kernel.name);
  return known >= 0
    ? known
    : kernels.push({ ...identityOf(kernel), predicate: kernel.predicate }) - 1;
}
