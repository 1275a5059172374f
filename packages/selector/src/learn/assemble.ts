import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { always, and } from "@kernelpick/predicates";
import type { FieldValue, Problem } from "@kernelpick/problem-key";
import { commonDemands, demandsOf } from "../demands.js";
import type { KernelList } from "../kernel-list.js";
import { type Library, type Row, renumbered, type TableRow } from "../library.js";
import { SelectorError, type SelectorKernel } from "../selector.js";
import { alike, type DeviceGroup } from "./device-groups.js";
import { dividedFallback, envelopeOf } from "./dispatch.js";
import type { LearnOptions, LearntTree } from "./learn-tree.js";
import { type DescribedTable, hasRole, sharedFields } from "./timing-table.js";

const kindRoles = ["type", "flag", "setting"] as const;

function kernelNamed(name: string, kernels: readonly SelectorKernel[]): SelectorKernel {
  const kernel = kernels.find((candidate) => candidate.name === name);
  if (!kernel) throw new SelectorError(`${name} is not among its table's kernels`);
  return kernel;
}

/** With `kept`, a winner that is not among them is left to the tree. */
function exactRows(
  table: DescribedTable,
  list: KernelList,
  kept?: readonly SelectorKernel[],
): Row[] {
  const features = sharedFields(table);
  const rows = table.rows.flatMap(({ problem, winner }): TableRow[] => {
    if (winner === undefined) return [];
    const kernel = kernelNamed(winner, table.kernels);
    const isFree = kernel.vendor || table.lastResorts.includes(winner);
    if (kept && !isFree && !kept.includes(kernel)) return [];
    const key = features.map((field) => problem[field] as FieldValue);
    return [{ key, library: { kind: "single", kernel: list.positionOf(kernel) } }];
  });
  if (rows.length === 0 || features.length === 0) return [];
  const library: Library = { kind: "table", features, match: "exact", rows };
  return [
    {
      label: `problems tuned on ${table.device.name}`,
      predicate: alike(table.device, ["backend", "name"]),
      library,
    },
  ];
}

/**
 * A kernel that serves one size alone, as an FFT's does one length, may still leave others free,
 * such as the batch. Then the winner at the nearest of those answers.
 */
function nearestRows(table: DescribedTable, list: KernelList): Row[] {
  const winners = table.rows.flatMap(({ problem, winner }) => {
    const kernel = winner === undefined ? undefined : kernelNamed(winner, table.kernels);
    return kernel && !kernel.vendor ? { problem, kernel } : [];
  });
  const fixed = commonDemands(winners.map(({ kernel }) => kernel)).map(({ field }) => field);
  const free = table.sizes.filter((size) => !fixed.includes(size));
  if (free.length === 0 || free.length === table.sizes.length) return [];
  const features = sharedFields(table).filter((field) => !free.includes(field));
  const valuesOf = (problem: Problem, fields: readonly string[]): FieldValue[] =>
    fields.map((field) => problem[field] as FieldValue);
  const groups = groupBy(winners, ({ problem }) => valuesOf(problem, features).join());
  const rows = [...groups.values()].map((group): TableRow => {
    const near = group.map(
      ({ problem, kernel }): TableRow => ({
        key: valuesOf(problem, free),
        library: { kind: "single", kernel: list.positionOf(kernel) },
      }),
    );
    return {
      key: valuesOf(group[0]?.problem as Problem, features),
      library: { kind: "table", features: free, match: "ratio", rows: near },
    };
  });
  return [
    {
      label: `problems near those tuned on ${table.device.name}`,
      predicate: alike(table.device, ["backend", "name"]),
      library: { kind: "table", features, match: "exact", rows },
    },
  ];
}

function treeRow({ label, predicate, tree }: GroupTree, list: KernelList): Row {
  const positions = tree.kernels.map((kernel) => list.positionOf(kernel));
  return {
    label,
    predicate: and(predicate, envelopeOf(tree.kernels)),
    library: renumbered(tree.library, (at) => positions[at] as number),
  };
}

export interface GroupTree extends DeviceGroup {
  readonly tree: LearntTree;
}

/** Whether some row has the types, layout and epilogue on which a kernel insists. */
function servesWorkload({ predicate }: SelectorKernel, { rows, schema }: DescribedTable): boolean {
  const demands = demandsOf(predicate).filter(([field]) =>
    kindRoles.some((role) => hasRole(schema, field, role)),
  );
  return rows.some(({ problem }) => demands.every(([field, value]) => problem[field] === value));
}

/** For each back end, the rows that all its trees fall through to. */
function lastResortRows(tables: readonly DescribedTable[], list: KernelList): Row[] {
  return [...groupBy(tables, ({ device }) => device.backend)].flatMap(([backend, own]) => {
    const kernels = own.flatMap((table) =>
      table.lastResorts.map((name) => kernelNamed(name, table.kernels)),
    );
    const isNeeded = groupBy(kernels, (one) => own.some((table) => servesWorkload(one, table)));
    const rowOf = (some: readonly SelectorKernel[] = [], about: Partial<Row>): Row[] => {
      const library = dividedFallback(some, (kernel) => list.positionOf(kernel));
      const predicate = alike({ name: "", backend }, ["backend"]);
      return some.length > 0 ? [{ ...about, predicate, library }] : [];
    };
    return [
      ...rowOf(isNeeded.get(true), { label: "last resorts" }),
      ...rowOf(isNeeded.get(false), { label: "last resorts for other calls", exported: false }),
    ];
  });
}

/** Exact entries come first, then trees from the narrowest group of devices to the widest. */
export function operationLibrary(
  tables: readonly DescribedTable[],
  groups: readonly GroupTree[],
  list: KernelList,
  { maxKernels }: LearnOptions,
): Library {
  const trees = groups.map((group) => treeRow(group, list));
  const exact = tables.flatMap((table) => {
    const own = groups.find((group) => group.tables.includes(table));
    return exactRows(table, list, maxKernels === undefined ? undefined : own?.tree.kernels);
  });
  const nearest = tables.flatMap((table) => (table.exactOnly ? nearestRows(table, list) : []));
  const planner: Row[] = tables.some(({ exactOnly }) => exactOnly)
    ? [{ label: "anything else", predicate: always, library: { kind: "planner" } }]
    : [];
  return {
    kind: "rows",
    rows: [...exact, ...nearest, ...trees, ...lastResortRows(tables, list), ...planner],
  };
}
