import type { Fields, Problem, SchemaRegistry } from "@kernelpick/problem-key";
import type { ProblemRange, Skipped, WorkloadEntry, WorkloadSink } from "./workload.js";
import { at, excerpt, ifValid, WorkloadError } from "./workload-error.js";

/** Changes the fields of every problem that has them, on its way to another sink. */
export class OverridingSink implements WorkloadSink {
  readonly #changes: Fields;
  readonly #schemas: SchemaRegistry;
  readonly #sink: WorkloadSink;
  readonly #unused: Set<string>;
  readonly #fieldsSeen = new Set<string>();
  /** A log's repeats are one object, and need changing only once. */
  readonly #changed = new WeakMap<Problem, Problem>();

  constructor(changes: Fields, schemas: SchemaRegistry, sink: WorkloadSink) {
    this.#changes = changes;
    this.#schemas = schemas;
    this.#sink = sink;
    this.#unused = new Set(Object.keys(changes));
  }

  add(entry: WorkloadEntry): void {
    const problem = this.#changed.get(entry.problem) ?? this.#change(entry.problem);
    this.#changed.set(entry.problem, problem);
    this.#sink.add({ ...entry, problem });
  }

  addRange(range: ProblemRange): void {
    const sample = (random: () => number): Problem[] =>
      range.sample(random).flatMap((drawn) => ifValid(() => this.#change(drawn)));
    this.#sink.addRange({ ...range, sample });
  }

  skip(skipped: Skipped): void {
    this.#sink.skip(skipped);
  }

  /** A field that no problem has is surely misspelt. */
  checkAllUsed(): void {
    const [unused] = this.#unused;
    if (unused === undefined || this.#fieldsSeen.size === 0) return;
    const known = [...this.#fieldsSeen].join(", ");
    throw new WorkloadError(`cannot set ${excerpt(unused)}: the problems' fields are ${known}`);
  }

  #change(problem: Problem): Problem {
    const schema = this.#schemas.of(problem);
    const names = schema.isOpen
      ? Object.keys(problem).filter((name) => name !== "op")
      : schema.names;
    for (const name of names) this.#fieldsSeen.add(name);
    const changes = Object.entries(this.#changes).flatMap(([spelling, value]) => {
      const name = names.find((known) => known.toLowerCase() === spelling.toLowerCase());
      if (name === undefined) return [];
      this.#unused.delete(spelling);
      return [[name, value] as const];
    });
    return at(`cannot change ${schema.format(problem)}`, () =>
      this.#schemas.change(problem, Object.fromEntries(changes)),
    );
  }
}
