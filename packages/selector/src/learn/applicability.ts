import { holds, type Predicate } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorDevice, SelectorKernel } from "../selector.js";

/** Whether each of some kernels can run a problem. */
export type Applicability = (problem: Problem) => boolean[];

function clausesOf(predicate: Predicate): Predicate[] {
  return predicate.kind === "and" ? predicate.operands.flatMap(clausesOf) : [predicate];
}

function meetsAll(demands: readonly number[], met: readonly boolean[]): boolean {
  for (let at = 0; at < demands.length; at++) if (!met[demands[at] as number]) return false;
  return true;
}

/** Thousands of kernels share a few dozen clauses, so each clause is asked once. */
export function onAnyOf(
  devices: readonly SelectorDevice[],
  kernels: readonly SelectorKernel[],
): Applicability {
  const clauses: Predicate[] = [];
  const positions = new Map<string, number>();
  const demands = kernels.map(({ predicate }) =>
    clausesOf(predicate).map((clause) => {
      const text = JSON.stringify(clause);
      if (!positions.has(text)) positions.set(text, clauses.push(clause) - 1);
      return positions.get(text) as number;
    }),
  );
  return (problem) => {
    const canRun = kernels.map(() => false);
    for (const device of devices) {
      const subject = { ...problem, device };
      const met = clauses.map((clause) => holds(clause, subject));
      demands.forEach((own, kernel) => {
        canRun[kernel] ||= meetsAll(own, met);
      });
    }
    return canRun;
  };
}
