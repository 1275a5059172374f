/** Parts of a selector that rest on a family's own guesses, for what a run never measured. */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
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
      : fallbackOf(lastResorts, kernels);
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
 * A tree that was learnt from few problems can be far off on the others. Where the family's own
 * estimates say so of a problem that the run never reached, that keeps its untuned choice.
 * Those problems are given weightiest first.
 */
export function sparingUnreached(selector: Selector, untried: readonly KernelSpace[]): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  const suspects = untried
    .filter(({ family }) => !family.exactOnly)
    .slice(0, learning.mostReviewed)
    .filter((space) => isBadlyServed(space, selector));
  const kernels = [...selector.kernels];
  const rowFor = ({ problem: { op: _, ...fields }, defaults }: KernelSpace): Row => ({
    label: "not reached, so left untuned",
    predicate: and(
      ...Object.entries(fields).map(([field, value]) => equal(field, value)),
      equal("device.backend", selector.devices[0]?.backend ?? ""),
    ),
    library: fallbackOf(defaults.slice(0, 1), kernels),
  });
  const entries = library.entries.map((entry) => {
    const own = suspects.filter(({ problem }) => problem.op === entry.value);
    const rows = [...own.map(rowFor), { predicate: always, library: entry.library }];
    return own.length === 0 ? entry : { ...entry, library: { kind: "rows", rows } as const };
  });
  return createSelector({ ...selector, kernels, library: { ...library, entries } });
}

function isBadlyServed(space: KernelSpace, selector: Selector): boolean {
  const { variant, parameters } = select(selector, space.problem).kernel ?? {};
  if (!variant || !parameters) return space.untuned !== undefined;
  return space.slowdownOf({ variant, parameters }) > vetoes.outclassed;
}

/** A library of some kernels, which are added to a selector's list if they are new to it. */
function fallbackOf(wanted: readonly Kernel[], kernels: SelectorKernel[]): Library {
  const positions = [...new Set(wanted)].map((kernel) => {
    const known = kernels.findIndex(({ name }) => name === kernel.name);
    return known >= 0
      ? known
      : kernels.push({ ...identityOf(kernel), predicate: kernel.predicate }) - 1;
  });
  return { kind: "fallback", kernels: positions };
}
