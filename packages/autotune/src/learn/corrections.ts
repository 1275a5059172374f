/** For each region of shapes, the kernels worth estimating there, and how far their estimates are off. */
import type { Problem } from "@kernelpick/problem-key";
import type {
  Correction,
  Feature,
  Selector,
  SelectorKernel,
  TimingTable,
} from "@kernelpick/selector";
import type { Setting } from "../kernel-space.js";
import { guarding } from "../policy.js";
import { editTrees } from "./edit-trees.js";
import type { EstimateErrors, Pairing } from "./estimate-errors.js";
import { Evidence, type Neighbour, type Witness } from "./evidence.js";
import { regionsOf } from "./regions.js";
import { isLibrary } from "./vendor-library.js";

/** Adds corrections to the trees that the estimates guard. */
export function withCorrections(
  selector: Selector,
  tables: readonly TimingTable[],
  setting: Setting,
): Selector {
  return editTrees(selector, (tree, op, enlist) => {
    const table = tables.find((of) => of.op === op && of.leeway);
    if (!table) return tree;
    const evidence = new Evidence(table, selector.kernels, setting);
    const library = [...selector.kernels, ...table.kernels].find(
      (kernel) => kernel.family === op && isLibrary(kernel),
    );
    const problems = [...(table.expected ?? []), ...table.rows.map(({ problem }) => problem)];
    const most = Math.min(guarding.regions, table.rows.length);
    const { regions: parts, ...cuts } = regionsOf(problems, table.sizes, most);
    const regions = parts.map((part) => new Region(part, evidence, library));

    const corrected = regions.map((region) =>
      region.leaders().map((of): Correction => [enlist(of), +region.factorOf(of).toPrecision(3)]),
    );
    const features = [...new Set([...tree.features, ...cuts.features])];
    const splits = cuts.splits.map((split) => ({
      ...split,
      feature: features.indexOf(cuts.features[split.feature] as Feature),
    }));
    return { ...tree, features, corrections: { splits, leaves: corrected } };
  });
}

function witnessesOf(problems: readonly Problem[], evidence: Evidence): Witness[] {
  return problems.slice(0, guarding.witnesses).flatMap((of) => evidence.witness(of) ?? []);
}

/** Like problems, on which each kernel's estimate is taken to be off by one factor. */
class Region {
  readonly #witnesses: readonly Witness[];
  /** The vendor's library, if it may serve all of them. */
  readonly #library: SelectorKernel | undefined;
  /** What would run on each without tuning. */
  readonly #rivals: readonly Pairing[];
  readonly #untuned: ReadonlySet<SelectorKernel>;
  readonly #candidates: readonly SelectorKernel[];
  readonly #errors: EstimateErrors;
  readonly #factors = new Map<SelectorKernel, number>();

  constructor(problems: readonly Problem[], evidence: Evidence, library?: SelectorKernel) {
    const witnesses = witnessesOf(problems, evidence);
    const neighbours = evidence.neighboursOf(witnesses);
    this.#witnesses = witnesses;
    this.#library = library && witnesses.every(({ runs }) => runs(library)) ? library : undefined;
    this.#rivals = witnesses.map((of) => ({
      problem: of.problem,
      kernel: this.#library ?? of.untuned,
    }));
    this.#untuned = new Set(witnesses.map(({ untuned }) => untuned));
    const rivals = this.#rivals.map(({ kernel }) => kernel);
    this.#candidates = [
      ...new Set([...rivals, ...this.#untuned, ...likely(witnesses, neighbours)]),
    ];
    this.#errors = evidence.errorsOf(this.#candidates, neighbours);
  }

  /** Against the untuned choice, an estimate stands but for what the evidence clearly shows. */
  factorOf(kernel: SelectorKernel): number {
    if (!this.#factors.has(kernel)) {
      const { mean, deviation } = this.#errors.against(kernel, this.#rivals);
      const doubt = guarding.caution[this.#library ? "vendor" : "untuned"] * deviation;
      const clear = Math.sign(mean) * Math.max(0, Math.abs(mean) - doubt);
      const challenger = mean > 0 && !this.#untuned.has(kernel) ? mean : clear;
      this.#factors.set(kernel, Math.exp(this.#library ? mean + doubt : challenger));
    }
    return this.#factors.get(kernel) as number;
  }

  /** The rivals, and the kernels that come out cheapest somewhere. */
  leaders(): SelectorKernel[] {
    const cheapest = this.#witnesses.flatMap((witness) =>
      leastBy(this.#candidates.filter(witness.runs), guarding.leaders, (of) =>
        this.#costOn(witness, of),
      ),
    );
    return [
      ...new Set([...this.#rivals.map(({ kernel }) => kernel), ...this.#untuned, ...cheapest]),
    ];
  }

  #costOn(witness: Witness, kernel: SelectorKernel): number {
    return witness.estimateMicros(kernel) * this.factorOf(kernel);
  }
}

/** Of the kernels that were timed nearby, the best estimated and the nearest winners. */
function likely(witnesses: readonly Witness[], neighbours: readonly Neighbour[]): SelectorKernel[] {
  const kernelsOf = ({ observations }: Neighbour): SelectorKernel[] =>
    observations.map(({ kernel }) => kernel).filter(({ vendor }) => !vendor);
  const { byEstimate, nearest, fromEach } = guarding.candidates;
  const timed = [...new Set(neighbours.flatMap(kernelsOf))];
  return [
    ...witnesses.flatMap((of) => leastBy(timed.filter(of.runs), byEstimate, of.estimateMicros)),
    ...neighbours.slice(0, nearest).flatMap((of) => kernelsOf(of).slice(0, fromEach)),
  ];
}

function leastBy<Item>(
  items: readonly Item[],
  count: number,
  costOf: (item: Item) => number,
): Item[] {
  return items
    .map((item) => ({ item, cost: costOf(item) }))
    .sort((first, second) => first.cost - second.cost)
    .slice(0, count)
    .map(({ item }) => item);
}
