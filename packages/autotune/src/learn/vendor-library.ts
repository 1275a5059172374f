import { groupBy, type Trial } from "@kernelpick/kernel-cache-nearest";
import { and, equal, multipleOf, or, type Predicate } from "@kernelpick/predicates";
import type { FieldValue, Role, Schema } from "@kernelpick/problem-key";
import type { SelectorKernel, TimingRow, TimingTable } from "@kernelpick/selector";
import { isVendors } from "../catalog.js";
import { vendorLibrary } from "../policy.js";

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
    return { ...row, micros: { ...row.micros, [name]: micros / vendorLibrary.margin } };
  });

  const predicate = whereTrusted(rows, name, schema);
  if (!predicate) return table;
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

/**
 * The types, layouts and epilogues on which the library was seen to be right. A misaligned stride can
 * make it five times slower, so each must be aligned unless the library was mostly seen not to mind.
 */
function whereTrusted(
  rows: readonly TimingRow[],
  name: string,
  { fields }: Schema,
): Predicate | undefined {
  const { alignment, keepsUpWithin } = vendorLibrary;
  const named = (...roles: Role[]): string[] =>
    Object.entries(fields).flatMap(([field, { role }]) => (roles.includes(role) ? field : []));
  const kindOf = ({ problem }: TimingRow): Predicate =>
    and(...named("type", "flag").map((field) => equal(field, problem[field] as FieldValue)));
  const keepsUp = ({ micros }: TimingRow): boolean =>
    (micros[name] as number) <= keepsUpWithin * Math.min(...Object.values(micros));

  const timed = rows.filter(({ micros }) => name in micros);
  const kinds = [...groupBy(timed, (row) => JSON.stringify(kindOf(row))).values()].map((own) => {
    const alignments = named("stride").flatMap((field) => {
      const misaligned = own.filter(({ problem }) => Number(problem[field]) % alignment > 0);
      const isTolerated = 2 * misaligned.filter(keepsUp).length > misaligned.length;
      return isTolerated ? [] : multipleOf(field, alignment);
    });
    return and(kindOf(own[0] as TimingRow), ...alignments);
  });
  return kinds.length > 0 ? or(...kinds) : undefined;
}
