import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import type { Row } from "@kernelpick/selector";

/** Rows that follow each other under one label. A row without a label stands alone. */
export function runsOf(rows: readonly Row[]): [Row, ...Row[]][] {
  let run = 0;
  const runs = groupBy(rows.entries(), ([index, { label }]) =>
    label !== undefined && label === rows[index - 1]?.label ? run : ++run,
  );
  return [...runs.values()].map((own) => own.map(([, row]) => row) as [Row, ...Row[]]);
}

/** The values that a row demands of a problem's fields. */
export function demandsOf({ predicate }: Row): [field: string, value: unknown][] {
  const clauses = predicate.kind === "and" ? predicate.operands : [predicate];
  return clauses.flatMap((clause) =>
    clause.kind === "equal" && !clause.property.startsWith("device.")
      ? [[clause.property, clause.value]]
      : [],
  );
}

/** Whether demands leave this problem alone of all those of its operation. */
export function singlesOut(demands: ReturnType<typeof demandsOf>, problem: Problem): boolean {
  return (
    demands.every(([field, value]) => problem[field] === value) &&
    demands.length === Object.keys(problem).length - 1
  );
}
