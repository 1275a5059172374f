import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "@kernelpick/selector";
import { guarding } from "../policy.js";
import { EstimateErrors } from "./estimate-errors.js";
import type { Evidence, Neighbour } from "./evidence.js";
import { leastBy } from "./least-by.js";
import { remembering, type Witness } from "./witnesses.js";

/** Some neighbouring regions, which share their candidates and one model of the estimates' errors. */
export class Area {
  readonly #evidence: Evidence;
  /** An untuned choice that a region does not list counts as a typical one, which it may not be. */
  readonly #untuned: readonly SelectorKernel[];
  readonly #candidates: readonly SelectorKernel[];
  /** Any other kernel could only win by the faults of its rivals, and would be a blind guess. */
  readonly #timed: ReadonlySet<SelectorKernel>;
  readonly #errors: EstimateErrors;

  constructor(problems: readonly Problem[], evidence: Evidence) {
    const witnesses = evidence.witnesses.among(problems, guarding.witnesses.perArea);
    const neighbours = evidence.neighboursOf(witnesses);
    this.#untuned = witnesses.map(({ untuned }) => untuned);
    const incumbents = [evidence.library ?? [], this.#untuned].flat();
    this.#evidence = evidence;
    this.#timed = new Set(
      neighbours.flatMap(({ observations }) => observations.map((of) => of.kernel)),
    );
    this.#candidates = [...new Set([...incumbents, ...likely(witnesses, neighbours, evidence)])];
    this.#errors = new EstimateErrors(evidence.about(this.#candidates, neighbours));
  }

  /** The kernels worth estimating in one of its regions, each with the factor for its estimate. */
  correctionsOn(problems: readonly Problem[]): Map<SelectorKernel, number> {
    const evidence = this.#evidence;
    const { library } = evidence;
    const witnesses = evidence.witnesses.among(problems, guarding.witnesses.perRegion);
    if (witnesses.length === 0) return new Map();
    // What would run on each without tuning.
    const rivalOn = ({ runs, untuned }: Witness): SelectorKernel =>
      library && runs(library) ? library : untuned;
    const forecast = this.#errors.against(
      witnesses.map((witness) => evidence.pairing(witness.problem, rivalOn(witness))),
    );
    const runsHere = (kernel: SelectorKernel): boolean =>
      witnesses.some(({ runs }) => runs(kernel));
    const incumbents = new Set([
      ...witnesses.flatMap((witness) => [rivalOn(witness), witness.untuned]),
      ...this.#untuned.filter(runsHere),
    ]);
    const cautionOf = (kernel: SelectorKernel): number => {
      if (library && incumbents.has(library)) return guarding.caution.vendor;
      return guarding.caution[incumbents.has(kernel) ? "incumbent" : "challenger"];
    };
    const forecastOf = remembering((kernel) => forecast(evidence.traitsOf(kernel)));
    // Raising a factor to this power orders kernels as distrusting their estimates would.
    const factorFor = (error: number): number => Math.exp(error / this.#errors.trust);
    const hopefulFactorOf = (kernel: SelectorKernel): number => factorFor(forecastOf(kernel).mean);
    const factorOf = remembering((kernel) => {
      const { mean, deviation } = forecastOf(kernel);
      return factorFor(mean + cautionOf(kernel) * deviation());
    });

    const listable = [...new Set([...incumbents, ...this.#candidates])].filter(
      (kernel) => (kernel === library || this.#timed.has(kernel)) && evidence.mayList(kernel),
    );
    const leaders = witnesses.flatMap(({ runs, estimateMicros }) => {
      const hopefuls = leastBy(
        listable.filter(runs),
        guarding.hopefuls,
        (kernel) => hopefulFactorOf(kernel) * estimateMicros(kernel),
      );
      return leastBy(hopefuls, guarding.leaders, (of) => factorOf(of) * estimateMicros(of));
    });
    const listed = [...listable.filter((kernel) => incumbents.has(kernel)), ...leaders];
    return new Map(listed.map((kernel) => [kernel, factorOf(kernel)]));
  }
}

/** Of the kernels that were timed nearby, the best estimated and the nearest winners. */
function likely(
  witnesses: readonly Witness[],
  neighbours: readonly Neighbour[],
  evidence: Evidence,
): SelectorKernel[] {
  const kernelsOf = ({ observations }: Neighbour): SelectorKernel[] =>
    observations.map(({ kernel }) => kernel).filter((of) => !of.vendor && evidence.mayList(of));
  const { byEstimate, nearest, fromEach } = guarding.candidates;
  const timed = [...new Set(neighbours.flatMap(kernelsOf))];
  return [
    ...witnesses.flatMap((of) => leastBy(timed.filter(of.runs), byEstimate, of.estimateMicros)),
    ...neighbours.slice(0, nearest).flatMap((of) => kernelsOf(of).slice(0, fromEach)),
  ];
}
