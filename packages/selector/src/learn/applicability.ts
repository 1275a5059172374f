import { holds, type Predicate } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { clausesOf } from "../demands.js";
import type { SelectorDevice, SelectorKernel } from "../selector.js";

/** For a problem, whether the kernel at some position can run it. */
export type Applicability = (problem: Problem) => (kernel: number) => boolean;

/** Thousands of kernels share a few dozen clauses, so each clause is asked at most once. */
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
    const judges = devices.map((device) => {
      const subject = { ...problem, device };
      const verdicts = new Array<boolean | undefined>(clauses.length);
      return (at: number): boolean => {
        verdicts[at] ??= holds(clauses[at] as Predicate, subject);
        return verdicts[at];
      };
    });
    return (kernel) => judges.some((judge) => demands[kernel]?.every(judge));
  };
}
