/** Parts of a selector that rest on a family's own guesses, for what a run never measured. */

import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Kernel } from "@kernelpick/kernels";
import { always, and, equal } from "@kernelpick/predicates";
import { schemaOf } from "@kernelpick/problem-key";
import {
  createSelector,
  type Enlist,
  type Row,
  type Selector,
  type SelectorKernel,
  select,
  withOperation,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import type { KernelSpace } from "../kernel-space.js";
import { learning, vetoes } from "../policy.js";

/** For a run that ended before it timed anything: the last resorts, unless they were seen to fail. */
export function untunedSelector(
  device: DeviceInfo,
  untried: readonly KernelSpace[],
): Selector | null {
  if (untried.length === 0) return null;
  const library = { kind: "map", feature: "op", entries: [] } as const;
  let selector = createSelector({ devices: [device], kernels: [], library });
  for (const [family, own] of groupBy(untried, (space) => space.family)) {
    selector = withOperation(selector, schemaOf(family), (_, enlist) => {
      if (family.exactOnly) return { kind: "planner" };
      const lastResorts = own.flatMap(({ defaults }) => defaults.slice(-1));
      return { kind: "fallback", kernels: [...new Set(lastResorts.map(listed).map(enlist))] };
    });
  }
  return sparingUnreached(selector, untried);
}

/**
 * Gives a row of its own to each problem that the run never reached and the selector would fail.
 * A tree that was learnt from few problems can be far off on the others, and an export can neither
 * check it by the estimates nor fall back on an untuned choice. The problems come weightiest first.
 */
export function sparingUnreached(selector: Selector, untried: readonly KernelSpace[]): Selector {
  const spared = untried
    .filter(({ family }) => !family.exactOnly)
    .slice(0, learning.mostReviewed)
    .flatMap((space) => {
      const kernel = replacementFor(space, selector);
      return kernel ? [{ space, kernel }] : [];
    });
  const rowFor = ({ space, kernel }: (typeof spared)[number], enlist: Enlist): Row => {
    const { op: _, ...fields } = space.problem;
    const isUntuned = kernel.name === space.untuned?.name;
    return {
      label: `not reached, so ${isUntuned ? "left untuned" : "chosen by the estimates"}`,
      predicate: and(
        ...Object.entries(fields).map(([field, value]) => equal(field, value)),
        equal("device.backend", selector.devices[0]?.backend ?? ""),
      ),
      library: { kind: "single", kernel: enlist(listed(kernel)) },
    };
  };
  let sparing = selector;
  for (const [family, own] of groupBy(spared, ({ space }) => space.family)) {
    sparing = withOperation(sparing, schemaOf(family), (learnt, enlist) => {
      const rest = learnt ? [{ predicate: always, library: learnt }] : [];
      return { kind: "rows", rows: [...own.map((one) => rowFor(one, enlist)), ...rest] };
    });
  }
  return createSelector(sparing);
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

function listed(kernel: Kernel): SelectorKernel {
  return { ...identityOf(kernel), predicate: kernel.predicate };
}
