import type { Trial } from "@kernelpick/kernel-cache-nearest";
import { and, equal, or } from "@kernelpick/predicates";
import type { FieldValue } from "@kernelpick/problem-key";
import type { SelectorKernel, TimingTable } from "@kernelpick/selector";
import { isVendors } from "../catalog.js";
import { learning } from "../policy.js";

/** Whether a kernel is the vendor's library itself, and not one of its algorithms. */
export function isLibrary({ vendor, parameters }: SelectorKernel): boolean {
  return Boolean(vendor && parameters && Object.keys(parameters).length === 0);
}

/**
 * Adds the vendor's library as one more kernel, which a tree may rank. Its time on a problem is that
 * of its first choice, which is always tried before its other algorithms.
 */
export function withVendorLibrary(table: TimingTable, trials: readonly Trial[]): TimingTable {
  const { op, schema, exactOnly, estimateMicros, untunedChoice } = table;
  const theirs = trials.filter(({ kernel }) => isVendors(kernel));
  const variant = theirs[0]?.kernel.variant;
  if (!variant || !schema || exactOnly) return table;
  const name = `${op}.${variant}`;
  const firstChoices = new Map(
    theirs.toReversed().map(({ problem, kernel }) => [problem, kernel.name]),
  );
  const rows = table.rows.map((row) => {
    const micros = row.micros[firstChoices.get(schema.format(row.problem)) ?? ""] ?? Infinity;
    if (!Number.isFinite(micros)) return row;
    return { ...row, micros: { ...row.micros, [name]: micros / learning.vendorMargin } };
  });

  // Only for the types, layouts and epilogues on which it was seen to be right.
  const fields = Object.entries(schema.fields).filter(
    ([, { role }]) => role === "type" || role === "flag",
  );
  const kinds = rows
    .filter(({ micros }) => name in micros)
    .map(({ problem }) =>
      and(...fields.map(([field]) => equal(field, problem[field] as FieldValue))),
    );
  if (kinds.length === 0) return table;
  const predicate = or(...new Map(kinds.map((kind) => [JSON.stringify(kind), kind])).values());
  const library: SelectorKernel = {
    name,
    family: op,
    variant,
    parameters: {},
    predicate,
    vendor: true,
  };
  return {
    ...table,
    rows,
    kernels: [...table.kernels, library],
    // It has no estimates, but its times follow those of our best guess closely enough to correct.
    estimateMicros:
      estimateMicros &&
      ((kernel, problem) => {
        const standIn = kernel.vendor ? untunedChoice?.(problem) : kernel;
        return standIn && estimateMicros(standIn, problem);
      }),
  };
}
