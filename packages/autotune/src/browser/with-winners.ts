import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Kernel } from "@kernelpick/kernels";
import { always, and, equal } from "@kernelpick/predicates";
import { type FieldValue, schemaOf } from "@kernelpick/problem-key";
import {
  createSelector,
  declareSchemas,
  type Library,
  type Row,
  type Selector,
} from "@kernelpick/selector";
import { identityOf } from "../catalog.js";
import type { Run } from "../tune/run.js";
import type { Task } from "../tune/task.js";

/** Problems that were not raced, and all other shapes, keep the shortlist's answer. */
export function withWinners(
  shortlist: Selector,
  { device, history }: Run,
  tasks: readonly Task[],
): Selector {
  const kernels = [...shortlist.kernels];
  function offer(name: string): Library {
    const winner = history.entrant(name) as Kernel;
    const listed = kernels.findIndex((kernel) => kernel.name === name);
    if (listed < 0) kernels.push({ ...identityOf(winner), predicate: winner.predicate });
    return { kind: "single", kernel: listed < 0 ? kernels.length - 1 : listed };
  }
  const here = and(equal("device.backend", device.backend), equal("device.name", device.name));
  const exact = [...groupBy(tasks, ({ problem }) => problem.op)].map(([op, own]): Row => {
    const features = Object.keys(own[0]?.problem ?? {}).filter((field) => field !== "op");
    const rows = own.flatMap((task) => {
      const key = features.map((field) => task.problem[field] as FieldValue);
      const name = task.winner;
      return name === undefined ? [] : { key, library: offer(name) };
    });
    return {
      label: `problems tuned on ${device.name}`,
      predicate: and(equal("op", op), here),
      library: { kind: "table", match: "exact", features, rows },
    };
  });
  const { schemas } = declareSchemas(tasks.map(({ space }) => schemaOf(space.family)));
  return createSelector({
    ...((shortlist.schemas ?? schemas) && { schemas: { ...shortlist.schemas, ...schemas } }),
    devices: [device, ...shortlist.devices],
    kernels,
    library: { kind: "rows", rows: [...exact, { predicate: always, library: shortlist.library }] },
  });
}
