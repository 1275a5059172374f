// A tree is learnt on tuned configurations, so that what one layout shows counts for the others.
// Each then stands in a leaf as its whole kernels, of which the predicates pick one.
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import { or, type Predicate } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { Clauses } from "./applicability.js";
import { misaligned } from "./resize.js";
import type { DescribedTable, Specialiser, TimingRow } from "./timing-table.js";
import { type Ranked, withUsedKernels } from "./used-kernels.js";
import { crossings } from "./variations.js";

/** A configuration that never came this near the best is only learnt from, and needs no other kernels. */
const contendingRatio = 1.12;
/** How many untimed problems show which kernels a configuration needs, and which of them a tree uses. */
const witnesses = { specialising: 1500, using: 4000, crossed: 300 };

/** One table's kernels, grouped by their tuned configurations. */
export class Configurations {
  /** The same timings, with each configuration standing as one kernel. */
  readonly table: DescribedTable;
  readonly #whole: DescribedTable;
  readonly #specialiser: Specialiser;
  readonly #kernelsOf: (kernel: SelectorKernel) => readonly SelectorKernel[];
  readonly #byName = new Map<string, SelectorKernel>();
  readonly #members = new Map<SelectorKernel, readonly SelectorKernel[]>();
  /** Those whose kernels for other problems have been looked for. */
  readonly #complete = new Set<SelectorKernel>();
  readonly #clauses = new Clauses();
  readonly #judges = new WeakMap<Problem, (predicate: Predicate) => boolean>();
  readonly #usual: readonly Problem[];

  constructor(whole: DescribedTable, specialiser: Specialiser) {
    const { rows, kernels, expected = [], estimateMicros, untunedChoice, wavesOf } = whole;
    const timed = rows.map(({ problem }) => problem);
    this.#whole = whole;
    this.#specialiser = specialiser;
    this.#usual = [
      ...timed,
      ...timed.flatMap((problem) => misaligned(whole.schema, problem, whole.sizes) ?? []),
    ];
    this.#kernelsOf = specialiser.kernelsFor([
      ...this.#usual,
      ...expected.slice(0, witnesses.specialising),
    ]);

    const contenders = new Set(rows.flatMap(contendersOf));
    const names = new Map(kernels.map((of) => [of.name, specialiser.configurationOf(of).name]));
    for (const group of groupBy(kernels, ({ name }) => names.get(name)).values()) {
      this.#add(
        group,
        group.some(({ name }) => contenders.has(name)),
      );
    }
    const membersOf = ({ name }: SelectorKernel): readonly SelectorKernel[] =>
      this.#members.get(this.#byName.get(name) as SelectorKernel) ?? [];
    this.table = {
      ...whole,
      kernels: [...this.#byName.values()],
      rows: rows.map((row) => {
        const slowestLast = Object.entries(row.micros).sort(([, a], [, b]) =>
          a === b ? 0 : a - b,
        );
        const times = slowestLast.map(([name, micros]) => [names.get(name) ?? name, micros]);
        return { ...row, micros: Object.fromEntries(times) };
      }),
      estimateMicros:
        estimateMicros &&
        ((configuration, problem) => {
          const kernel = this.#kernelFor(configuration, problem);
          return kernel && estimateMicros(kernel, problem);
        }),
      wavesOf(configuration): string | undefined {
        const [kernel] = membersOf(configuration);
        return kernel && wavesOf?.(kernel);
      },
      untunedChoice:
        untunedChoice &&
        ((problem) => {
          const kernel = untunedChoice(problem);
          return kernel && this.#configurationWith(kernel);
        }),
    };
  }

  /** The same tree over whole kernels: those that it would give for problems like the table's. */
  expand({ library, kernels: configurations }: Ranked): Ranked {
    const groups = configurations.map((configuration) => this.#members.get(configuration) ?? []);
    const all = groups.flat();
    const positions = new Map(all.map((kernel, position) => [kernel, position]));
    const leaves = library.leaves.map((leaf) =>
      leaf.flatMap((at) => groups[at] ?? []).map((kernel) => positions.get(kernel) as number),
    );
    const { expected = [] } = this.#whole;
    const others = [
      ...expected.slice(0, witnesses.using),
      ...crossings(this.#whole, witnesses.crossed),
    ];
    const whole = { library: { ...library, leaves }, kernels: all };
    return withUsedKernels(whole, this.#whole, { vital: this.#usual, others });
  }

  #configurationWith(kernel: SelectorKernel): SelectorKernel {
    const known = this.#byName.get(this.#specialiser.configurationOf(kernel).name);
    const members = (known && this.#members.get(known)) ?? [];
    return known && this.#complete.has(known) ? known : this.#add([kernel, ...members], true);
  }

  #add(timed: readonly SelectorKernel[], contends: boolean): SelectorKernel {
    const first = timed[0] as SelectorKernel;
    const joined = contends && !first.vendor ? this.#kernelsOf(first) : [];
    const members = [...new Map([...joined, ...timed].map((of) => [of.name, of])).values()];
    const configuration = {
      ...this.#specialiser.configurationOf(first),
      vendor: first.vendor,
      predicate: or(...members.map(({ predicate }) => predicate)),
    };
    this.#byName.set(configuration.name, configuration);
    this.#members.set(configuration, members);
    if (contends) this.#complete.add(configuration);
    return configuration;
  }

  #kernelFor(configuration: SelectorKernel, problem: Problem): SelectorKernel | undefined {
    const members = this.#members.get(configuration) ?? [];
    if (members.length <= 1) return members[0];
    const judge = this.#judges.get(problem) ?? this.#clauses.judge(problem, this.#whole.device);
    this.#judges.set(problem, judge);
    return members.find(({ predicate }) => judge(predicate));
  }
}

function contendersOf({ micros }: TimingRow): string[] {
  const bar = contendingRatio * Math.min(...Object.values(micros));
  return Object.keys(micros).filter((name) => (micros[name] as number) <= bar);
}
