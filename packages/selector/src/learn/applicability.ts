import { holds, type Predicate } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { clausesOf } from "../demands.js";
import type { SelectorDevice, SelectorKernel } from "../selector.js";

/** For a problem, whether the kernel at some position can run it. */
export type Applicability = (problem: Problem) => (kernel: number) => boolean;

/** @internal Thousands of kernels share a few hundred clauses, so each is asked at most once a problem. */
export class Clauses {
  readonly #clauses: Predicate[] = [];
  readonly #positions = new Map<string, number>();
  readonly #alternatives = new WeakMap<Predicate, number[][]>();

  /** Tells whether predicates hold of one problem on one device. */
  judge(problem: Problem, device: SelectorDevice): (predicate: Predicate) => boolean {
    const subject = { ...problem, device };
    const verdicts = new Array<boolean | undefined>(this.#clauses.length);
    const verdictOn = (at: number): boolean => {
      verdicts[at] ??= holds(this.#clauses[at] as Predicate, subject);
      return verdicts[at];
    };
    return (predicate) => this.#alternativesOf(predicate).some((all) => all.every(verdictOn));
  }

  #alternativesOf(predicate: Predicate): number[][] {
    let alternatives = this.#alternatives.get(predicate);
    if (!alternatives) {
      alternatives =
        predicate.kind === "or"
          ? predicate.operands.flatMap((operand) => this.#alternativesOf(operand))
          : [clausesOf(predicate).map((clause) => this.#positionOf(clause))];
      this.#alternatives.set(predicate, alternatives);
    }
    return alternatives;
  }

  #positionOf(clause: Predicate): number {
    const text = JSON.stringify(clause);
    const position = this.#positions.get(text) ?? this.#clauses.push(clause) - 1;
    this.#positions.set(text, position);
    return position;
  }
}

export function onAnyOf(
  devices: readonly SelectorDevice[],
  kernels: readonly SelectorKernel[],
): Applicability {
  const clauses = new Clauses();
  return (problem) => {
    const judges = devices.map((device) => clauses.judge(problem, device));
    return (at) => judges.some((judge) => judge((kernels[at] as SelectorKernel).predicate));
  };
}

/**
 * Quickly gives the positions of the kernels that run a problem like the `usual` ones, by taking a
 * clause that holds of all those to hold of it too. Equal lists are one object.
 */
export function applicableAmong(
  kernels: readonly SelectorKernel[],
  device: SelectorDevice,
  usual: readonly Problem[],
): (problem: Problem) => readonly number[] {
  const scopes = usual.map((problem) => ({ ...problem, device }));
  const clauses = kernels.flatMap(({ predicate }) => clausesOf(predicate));
  const telling = [...new Map(clauses.map((of) => [JSON.stringify(of), of])).values()].filter(
    (clause) => !scopes.every((scope) => holds(clause, scope)),
  );
  const known = new Map<string, readonly number[]>();
  return (problem) => {
    const scope = { ...problem, device };
    const verdicts = telling.map((clause) => Number(holds(clause, scope))).join("");
    const positions =
      known.get(verdicts) ??
      kernels.flatMap(({ predicate }, at) => (holds(predicate, scope) ? at : []));
    known.set(verdicts, positions);
    return positions;
  };
}
