import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Family, guardFor } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { Clauses, type SelectorKernel, type TimingTable } from "@kernelpick/selector";

/** A problem as the runtime sees it. */
export interface Witness {
  readonly problem: Problem;
  readonly untuned: SelectorKernel;
  /** The vendor's library has no estimate, so the untuned choice's stands in. */
  estimateMicros(kernel: SelectorKernel): number;
  runs(kernel: SelectorKernel): boolean;
}

/** One table's problems as the runtime sees them, with one object for each kernel's name. */
export class Witnesses {
  readonly #table: TimingTable;
  readonly #family: Family;
  readonly #kernels: Map<string, SelectorKernel>;
  readonly #clauses = new Clauses();
  /** Finding an untuned choice takes a hundred estimates, so it is done once. */
  readonly #known = new Map<Problem, Witness | undefined>();

  constructor(table: TimingTable, family: Family) {
    this.#table = table;
    this.#family = family;
    this.#kernels = new Map(table.kernels.map((kernel) => [kernel.name, kernel]));
  }

  kernelNamed(name: string): SelectorKernel | undefined {
    return this.#kernels.get(name);
  }

  /** Nothing if the problem has no untuned choice. */
  of(problem: Problem): Witness | undefined {
    if (!this.#known.has(problem)) this.#known.set(problem, this.#witness(problem));
    return this.#known.get(problem);
  }

  /** The first few of some problems, which come in no order. */
  among(problems: readonly Problem[], count: number): Witness[] {
    return problems.slice(0, count).flatMap((problem) => this.of(problem) ?? []);
  }

  /** The estimates of our own kernels on a problem, or 0 for one that has none. */
  estimatesOn(problem: Problem): (kernel: SelectorKernel) => number {
    const device = this.#table.device as DeviceInfo;
    const guard = guardFor(this.#family, problem, device, () => undefined);
    return (kernel) => guard.estimateMicros(kernel) ?? 0;
  }

  #witness(problem: Problem): Witness | undefined {
    const choice = this.#table.untunedChoice?.(problem);
    if (!choice) return undefined;
    const untuned = this.#kernels.get(choice.name) ?? choice;
    this.#kernels.set(untuned.name, untuned);
    const estimateOf = this.estimatesOn(problem);
    const holds = this.#clauses.judge(problem, this.#table.device);
    return {
      problem,
      untuned,
      estimateMicros: remembering((kernel) => estimateOf(kernel.vendor ? untuned : kernel)),
      runs: ({ predicate }) => holds(predicate),
    };
  }
}

export function remembering<Value>(
  make: (kernel: SelectorKernel) => Value,
): (kernel: SelectorKernel) => Value {
  const known = new Map<SelectorKernel, Value>();
  return (kernel) => known.get(kernel) ?? (known.set(kernel, make(kernel)).get(kernel) as Value);
}
