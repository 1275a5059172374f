import type { Kernel } from "@kernelpick/kernels";
import { always, and, equal } from "@kernelpick/predicates";
import type { FieldValue } from "@kernelpick/problem-key";
import { createSelector, type Library, type Row, type Selector } from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import { groupBy } from "../group-by.js";
import type { Run } from "../tune/run.js";
import type { Target } from "../tune/target.js";

function winnerOf({ standings, defaults }: Target): string | undefined {
  return standings.winner(defaults[0]?.name);
}

/** Problems that were not raced, and all other shapes, keep the shortlist's answer. */
export function withWinners(
  shortlist: Selector,
  { device, logbook }: Run,
  targets: readonly Target[],
): Selector {
  const kernels = [...shortlist.kernels];
  function offer(name: string): Library {
    const winner = logbook.entrant(name) as Kernel;
    const listed = kernels.findIndex((kernel) => kernel.name === name);
    if (listed < 0) kernels.push({ ...identityOf(winner), predicate: winner.predicate });
    return { kind: "single", kernel: listed < 0 ? kernels.length - 1 : listed };
  }
  const here = and(equal("device.backend", device.backend), equal("device.name", device.name));
  const exact = [...groupBy(targets, ({ problem }) => problem.op)].map(([op, own]): Row => {
    const features = Object.keys(own[0]?.problem ?? {}).filter((field) => field !== "op");
    const rows = own.flatMap((target) => {
      const key = features.map((field) => target.problem[field] as FieldValue);
      const name = winnerOf(target);
      return name === undefined ? [] : { key, library: offer(name) };
    });
    return {
      label: `problems tuned on ${device.name}`,
      predicate: and(equal("op", op), here),
      library: { kind: "table", match: "exact", features, rows },
    };
  });
  return createSelector({
    devices: [device, ...shortlist.devices],
    kernels,
    library: { kind: "rows", rows: [...exact, { predicate: always, library: shortlist.library }] },
  });
}
