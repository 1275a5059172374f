import type { Profile, StepProfile } from "@kernelpick/inference";
import { formatMicros, formatShare } from "../figures.js";
import { printTable } from "../output.js";

/** Steps with one problem make one row, and the rows that take longest come first. */
export function printProfile({ steps }: Profile): void {
  const groups = new Map<string, StepProfile[]>();
  for (const step of steps) {
    const what = step.problem ?? `${step.op}, on the host`;
    groups.set(what, [...(groups.get(what) ?? []), step]);
  }
  const microsOf = (some: readonly StepProfile[]): number =>
    some.reduce((sum, { micros }) => sum + micros, 0);
  const rows = [...groups].sort(([, one], [, other]) => microsOf(other) - microsOf(one));
  printTable(
    [{ right: "µs" }, { right: "share" }, { right: "steps" }, "first node", "problem"],
    rows.map(([what, group]) => [
      formatMicros(microsOf(group)),
      formatShare(microsOf(group), microsOf(steps)),
      group.length,
      group[0]?.label ?? "",
      what,
    ]),
  );
}
