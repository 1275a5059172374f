import { fitTree, type Sample } from "@kernelpick/decision-tree";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import { applicableAmong } from "../learn/applicability.js";
import { deriveFeatures } from "../learn/features.js";
import type { DescribedTable } from "../learn/timing-table.js";
import type { Ranked } from "../learn/used-kernels.js";
import { ratioOf } from "../learn/wave-ratios.js";
import type { SelectorKernel } from "../selector.js";
import { Columns } from "./columns.js";
import type { Teacher } from "./teacher.js";

/** A problem, with the kernels that run it and the logarithms of their costs over the least. */
export interface Point extends Omit<Sample, "key"> {
  readonly problem: Problem;
}

/** What a leaf must save, summed over its points. */
const leafPrice = 0.1;
/** A leaf ranks at least this many kernels, for a caller who cannot use the first. */
const leastRanked = 3;
/** So many points show which features tell something new. */
const specimens = 160;

/** A compact part of the problems, on which a short list of kernels competes. */
export class Cell {
  readonly kernels: readonly SelectorKernel[];
  readonly points: Point[] = [];
  readonly #table: DescribedTable;
  readonly #teacher: Teacher;
  readonly #applicable: (problem: Problem) => readonly number[];

  constructor(
    table: DescribedTable,
    teacher: Teacher,
    kernels: readonly SelectorKernel[],
    problems: readonly Problem[],
  ) {
    this.kernels = kernels;
    this.#table = table;
    this.#teacher = teacher;
    this.#applicable = applicableAmong(kernels, table.device, problems.slice(0, specimens));
    for (const problem of problems) this.add(problem);
  }

  add(problem: Problem): void {
    const choices = this.#applicable(problem);
    if (choices.length === 0) return;
    const costs = this.#teacher.costsOn(
      problem,
      choices.map((at) => this.#kernelAt(at)),
    );
    const least = Math.min(...costs);
    const losses = costs.map((cost) => Math.log(cost / least));
    this.points.push({ problem, choices, losses, weight: 1 });
  }

  /** The same cell with only the kernels that are kept, and any other where none of those runs. */
  narrowedTo(kept: ReadonlySet<SelectorKernel>): Cell {
    const own = new Set(this.kernels.filter((kernel) => kept.has(kernel)));
    for (const { choices, losses } of this.points) {
      if (choices.some((at) => own.has(this.#kernelAt(at)))) continue;
      own.add(this.#kernelAt(choices[losses.indexOf(0)] as number));
    }
    return new Cell(
      this.#table,
      this.#teacher,
      [...own],
      this.points.map(({ problem }) => problem),
    );
  }

  /** `adapted` has each kernel with what it comes to for other layouts and epilogues. */
  fit(adapted: ReadonlyMap<SelectorKernel, SelectorKernel>): Ranked {
    const { points } = this;
    const kernels = this.kernels.map((kernel) => adapted.get(kernel) ?? kernel);
    const problems = points.map(({ problem }) => problem);
    const plain = tellingFeatures(problems.slice(0, specimens), this.#table);
    const waves = kernels.map((kernel) => this.#table.wavesOf?.(kernel));
    const values = new Columns(problems);
    const columns = plain.map((text) => values.of(text));
    const scales = waves.map((text) => (text === undefined ? text : values.of(text)));
    const { splits, leaves, ratios } = fitTree({ samples: points, columns, scales }, leafPrice);
    const compared = ratios.map(([over, under]) => ratioOf(waves[over], waves[under]));

    // A leaf keeps the first kernel of each set that may be all that runs a problem.
    const twinned = kernels.flatMap(({ twins }, at) => (twins ? at : []));
    const offers = [twinned, ...new Set(points.map(({ choices }) => choices))];
    const trimmed = leaves.map((ranking) => {
      const answers = offers.map((offer) => ranking.find((at) => offer.includes(at)));
      return ranking.filter((at, place) => place < leastRanked || answers.includes(at));
    });
    const features = [...plain, ...compared];
    return { library: { kind: "tree", features, splits, leaves: trimmed }, kernels };
  }

  #kernelAt(position: number): SelectorKernel {
    return this.kernels[position] as SelectorKernel;
  }
}

/**
 * Sizes, their products and their alignments, less each that orders these problems as an earlier one
 * does. With so many leaves, slower features would gain nothing.
 */
function tellingFeatures(problems: readonly Problem[], table: DescribedTable): string[] {
  const rows = problems.map((problem) => ({ problem, weight: 1, micros: {} }));
  const columns = new Columns(problems);
  const quick = deriveFeatures({ ...table, rows }, []).filter((of) => !/[/+(]| and /.test(of));
  const byOrder = groupBy(quick, (feature) =>
    columns
      .of(feature)
      .map((value, at, all) => Math.sign(value - (all[at + 1] ?? value)))
      .join(),
  );
  return [...byOrder.values()].flatMap((alike) => alike.slice(0, 1));
}
