/** Parts of a selector that rest on a family's own guesses, for what a run never measured. */
import type { Kernel } from "@kernelpick/kernels";
import { always, and, equal } from "@kernelpick/predicates";
import {
  createSelector,
  type Library,
  type RowsLibrary,
  type Selector,
  type SelectorKernel,
  select,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import { stakeOf } from "./representatives.js";
import type { Run } from "./run.js";
import type { Target } from "./target.js";

type Row = RowsLibrary["rows"][number];

/** Each costs every selection a comparison, so only the weightiest problems are looked at. */
const mostReviewed = 200;
/** Estimates are rough, so the tree is overruled only when it seems this many times slower. */
const suspectRatio = 1.5;

/** For a run that ended before it timed anything: the last resorts, unless they were seen to fail. */
export function untunedSelector({ device }: Run, targets: readonly Target[]): Selector | null {
  const untried = targets.filter(({ standings }) => standings.micros.size === 0);
  if (untried.length === 0) return null;
  const kernels: SelectorKernel[] = [];
  const entries = [...new Set(untried.map(({ family }) => family))].map((family) => {
    const own = family.exactOnly ? [] : untried.filter((target) => target.family === family);
    const lastResorts = own.flatMap(({ defaults }) => defaults.slice(-1));
    const library: Library = family.exactOnly
      ? { kind: "planner" }
      : fallbackOf(lastResorts, kernels);
    return { value: family.name, library };
  });
  const library = { kind: "map", feature: "op", entries } as const;
  return createSelector({ devices: [device], kernels, library });
}

/**
 * A tree that was learnt from few problems can be far off on the others. Where the family's own
 * estimates say so of a problem that the run never reached, that keeps its untuned choice.
 */
export function sparingUnreached(selector: Selector, targets: readonly Target[]): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  const suspects = targets
    .filter(({ standings, family }) => standings.micros.size === 0 && !family.exactOnly)
    .sort((first, second) => stakeOf(second) - stakeOf(first))
    .slice(0, mostReviewed)
    .filter((target) => isBadlyServed(target, selector));
  const kernels = [...selector.kernels];
  const rowFor = ({ problem: { op: _, ...fields }, defaults }: Target): Row => ({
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

function isBadlyServed(target: Target, selector: Selector): boolean {
  const [untuned] = target.defaults;
  const { variant, parameters } = select(selector, target.problem).kernel ?? {};
  if (!untuned || !variant || !parameters) return untuned !== undefined;
  const [chosen = 0, bar = 0] = [{ variant, parameters }, untuned].map((of) =>
    target.estimateMicros(of),
  );
  return chosen > suspectRatio * bar;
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
