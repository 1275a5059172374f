import type { Family, Kernel, KernelChoice, Variant, Work } from "@kernelpick/kernels";
import { buildSpace, holds, type Space } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { familyOf } from "../family-of.js";
import { floorMicros } from "../measure/ceilings.js";
import type { Entrant } from "../runner/runner.js";
import type { Standings } from "../standings.js";
import type { Run } from "./run.js";

/** A kernel whose estimate is this many times the untuned choice's is not worth a trial. */
const hopelessRatio = 5;

/** A problem in the course of a run: which kernels may be tried on it, and what that costs. */
export class Target {
  readonly key: string;
  readonly problem: Problem;
  readonly family: Family;
  /** How often the workload calls it; 0 for a shape that was sampled. */
  readonly count: number;
  readonly work: Work;
  readonly floorMicros: number;
  /** Set once one of its jobs had to be stopped for want of time. */
  abandoned = false;
  readonly #run: Run;
  readonly #claimed = new Set<string>();
  readonly #durations: number[] = [];
  #spaces: Map<Variant, Space> | undefined;
  #defaults: Kernel[] | undefined;

  constructor(run: Run, problem: Problem, count: number) {
    this.#run = run;
    this.key = run.catalog.schemas.format(problem);
    this.problem = problem;
    this.family = familyOf(problem, run.catalog.families);
    this.count = count;
    this.work = this.family.work(problem);
    this.floorMicros = floorMicros(this.work, problem.type, run.device, run.ceilings);
  }

  get standings(): Standings {
    return this.#run.logbook.standingsOf(this.key);
  }

  get bestMicros(): number | undefined {
    return this.standings.ranking()[0]?.micros;
  }

  /** The untuned choices, best guess first. */
  get defaults(): readonly Kernel[] {
    const { catalog, device, admits } = this.#run;
    this.#defaults ??= this.family
      .defaults(this.problem, device)
      .map((choice) => catalog.resolve(this.family, choice))
      .filter(admits);
    return this.#defaults;
  }

  /** The variants that apply, each with its configurations. */
  get spaces(): ReadonlyMap<Variant, Space> {
    const { device } = this.#run;
    this.#spaces ??= new Map(
      this.family.variants.flatMap((variant): [Variant, Space][] => {
        const offered = variant.language === device.language && variant.space(this.problem, device);
        const space = offered && buildSpace(offered);
        return space && space.size > 0 ? [[variant, space]] : [];
      }),
    );
    return this.#spaces;
  }

  /** How long a trial takes: as seen on this problem, or else as forecast. */
  get trialMilliseconds(): number {
    const sorted = this.#durations.toSorted((first, second) => first - second);
    // The lower median, since a first trial also pays for setting the problem up.
    return sorted[(sorted.length - 1) >> 1] ?? this.#run.pace.trialMilliseconds(this);
  }

  observe(milliseconds: number): void {
    // The first trial also computes the reference, which says little of the trials to come.
    const count = this.#durations.push(milliseconds);
    if (count > 1 && count <= 4) this.#run.pace.observe(this, milliseconds);
  }

  /** Reserves a kernel for a trial. False if it has had one, or is about to. */
  claim({ name }: Entrant): boolean {
    if (this.#claimed.has(name) || this.standings.micros.has(name)) return false;
    this.#claimed.add(name);
    return true;
  }

  /** Gives up a claim whose trial was never run. */
  release({ name }: Entrant): void {
    this.#claimed.delete(name);
  }

  /**
   * The configuration of this problem's search space that a choice stands for, if there is one.
   * Where the space offers one value only, as for a layout that is compiled in, it replaces the
   * choice's, so that a winner carries over to problems of other layouts and types.
   */
  suit({ variant, parameters: given }: KernelChoice): KernelChoice | undefined {
    const [, space] = [...this.spaces].find(([{ name }]) => name === variant) ?? [];
    if (!space) return undefined;
    const parameters = Object.fromEntries(
      Object.entries(space.parameters).map(([parameter, values]) => [
        parameter,
        (values.length === 1 ? values[0] : given[parameter]) ?? "",
      ]),
    );
    return space.contains(parameters) ? { variant, parameters } : undefined;
  }

  /** The kernel that suits this problem in place of a choice, if it applies and is not hopeless. */
  adopt(given: KernelChoice): Kernel | undefined {
    const choice = this.suit(given);
    const variant = this.family.variants.find(({ name }) => name === given.variant);
    if (!choice || !variant || this.#isHopeless(choice)) return undefined;
    const { device, catalog, admits } = this.#run;
    if (!holds(variant.predicate(choice.parameters), { ...this.problem, device })) return undefined;
    const kernel = catalog.resolve(this.family, choice);
    return admits(kernel) ? kernel : undefined;
  }

  /** Claims up to `count` of some kernels, in their order, looking at no more than `reach`. */
  claimFrom(choices: Iterable<KernelChoice>, count: number, reach: number): Kernel[] {
    const claimed: Kernel[] = [];
    const seen = new Set<KernelChoice>();
    for (const choice of choices) {
      if (claimed.length >= count || seen.size >= reach) break;
      const kernel = seen.has(choice) ? undefined : this.adopt(choice);
      seen.add(choice);
      if (kernel && this.claim(kernel)) claimed.push(kernel);
    }
    return claimed;
  }

  estimateMicros({ variant: name, parameters }: KernelChoice): number | undefined {
    const variant = this.family.variants.find((of) => of.name === name);
    return variant?.estimateMicros?.(parameters, this.problem, this.#run.device);
  }

  #isHopeless(choice: KernelChoice): boolean {
    const [untuned] = this.defaults;
    const bar = untuned && !this.standings.failed(untuned.name) && this.estimateMicros(untuned);
    return Boolean(bar && (this.estimateMicros(choice) ?? 0) > hopelessRatio * bar);
  }
}
