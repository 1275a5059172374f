import { and, equal, not, type Predicate } from "@kernelpick/predicates";
import type { SelectorKernel } from "../selector.js";
import { alike } from "./device-groups.js";
import type { TimingTable } from "./timing-table.js";

/** Narrows each kernel's predicate, so that it is never offered for a problem on which it failed. */
export function barredWhereFailed(
  kernels: readonly SelectorKernel[],
  tables: readonly TimingTable[],
): SelectorKernel[] {
  const bars = new Map<string, Predicate[]>();
  // In a matrix, a kernel without a time merely does not apply.
  for (const { rows, device } of tables.filter(({ columns }) => !columns)) {
    for (const { problem, micros } of rows) {
      const failed = Object.keys(micros).filter((name) => micros[name] === Infinity);
      const { op: _, ...fields } = problem;
      for (const name of failed) {
        const values = Object.entries(fields).map(([field, value]) => equal(field, value));
        const bar = not(and(...values, alike(device, ["backend", "name"])));
        bars.set(name, [...(bars.get(name) ?? []), bar]);
      }
    }
  }
  return kernels.map((kernel) => {
    const own = bars.get(kernel.name);
    return own ? { ...kernel, predicate: and(kernel.predicate, ...own) } : kernel;
  });
}
