import type { Cell, Grid } from "../grid.js";
import type { Ledger, Result } from "../ledger.js";
import { Weights } from "./covariance.js";
import { type Belief, GaussianProcess, maxExpected } from "./gaussian-process.js";
import { expectedGain, normalScore } from "./normal.js";

/** Fitting takes cubic time, so past this it uses the best results and a sample of the rest. */
const maxObservations = 112;
/** Up to this many results, learning is cheap and each new one is worth a step. */
const fewResults = 50;
const shortlistLength = 24;

/** A model of the results so far, which says which cell is most worth a trial. */
export class Surrogate {
  /** The fastest results, in order, as of the last `update`. */
  leaders: readonly Result[] = [];
  private readonly weights: Weights;
  private process?: GaussianProcess;
  private bestScore = 0;
  private fittedVersion = 0;
  private learntVersion = 0;

  /** @param bias - The score to assume before any result. The process models what is left. */
  constructor(
    private readonly grid: Grid,
    private readonly ledger: Ledger,
    private readonly bias: (cell: Cell) => number = () => 0,
  ) {
    this.weights = new Weights(grid.axes);
  }

  /** Takes in what the ledger has gained, which must be at least one result in all. */
  update(): void {
    if (this.fittedVersion !== this.ledger.version) this.fit();
    for (const cell of [...this.ledger.pending.values()].slice(-maxExpected))
      this.process?.expect(cell);
  }

  /** The candidate that is expected to pass the best score, plus the margin, by the most. */
  choose(candidates: readonly Cell[], margin: number): Cell | undefined {
    const { process } = this;
    if (!process) return undefined;
    const target = this.bestScore + margin;
    const shortlist = this.ranked(candidates, target, (cell) => process.estimate(cell)).slice(
      0,
      shortlistLength,
    );
    return this.ranked(shortlist, target, (cell) => process.predict(cell))[0];
  }

  private ranked(cells: readonly Cell[], target: number, believe: (cell: Cell) => Belief): Cell[] {
    const gains = cells.map((cell) => {
      const { mean, deviation } = believe(cell);
      return { cell, gain: expectedGain(mean + this.bias(cell) - target, deviation) };
    });
    return gains.sort((a, b) => b.gain - a.gain).map(({ cell }) => cell);
  }

  private fit(): void {
    const { grid, ledger, weights } = this;
    const results = [...ledger.results.values()].sort((a, b) =>
      a.time === b.time ? 0 : a.time - b.time,
    );
    const times = results.map(({ time }) => time);
    const observations = this.thinned(results).map(({ cell, time }) => ({
      cell,
      score: normalScore(time, times) - this.bias(cell),
    }));
    const condition = (): GaussianProcess =>
      new GaussianProcess(grid.axes, weights.current(), observations);

    // The weights follow the results a step at a time, which spreads the cost over the proposals.
    const unlearnt = ledger.version - this.learntVersion;
    const steps = results.length < fewResults ? Math.min(unlearnt, 4) : Number(unlearnt >= 3);
    this.process = condition();
    for (let step = 0; step < steps; step++) {
      if (step > 0) this.process = condition();
      weights.ascend(this.process.slopes());
      this.learntVersion = ledger.version;
    }
    this.fittedVersion = ledger.version;
    this.leaders = results.slice(0, 8);
    this.bestScore = normalScore(times[0] as number, times);
  }

  private thinned(results: readonly Result[]): readonly Result[] {
    const half = maxObservations / 2;
    if (results.length <= maxObservations) return results;
    const rest = results.slice(half);
    const stride = rest.length / half;
    const offset = this.grid.random();
    const sample = Array.from(
      { length: half },
      (_, index) => rest[Math.floor((index + offset) * stride)] as Result,
    );
    return [...results.slice(0, half), ...sample];
  }
}
