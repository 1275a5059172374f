import type { Cell, Grid } from "../grid.js";
import type { Ledger, Result } from "../ledger.js";
import type { Survey } from "../survey.js";
import { Arena } from "./arena.js";
import { type Belief, GaussianProcess, maxExpected } from "./gaussian-process.js";
import { expectedGain, normalScore } from "./normal.js";
import { Weights } from "./weights.js";

/** Fitting takes cubic time, so past this it uses the best results and a sample of the rest. */
const maxObservations = 96;
/** Up to this many results, learning is cheap and each new one is worth a step. */
const fewResults = 50;
const shortlistLength = 24;

/** A model of the results so far, which says which cell is most worth a trial. */
export class Surrogate {
  /** The results, fastest first, as of the last `update`. */
  ranking: readonly Result[] = [];
  private times: readonly number[] = [];
  private readonly weights: Weights;
  private readonly arena = new Arena();
  private process?: GaussianProcess;
  private fittedVersion = 0;
  private learntVersion = 0;

  constructor(
    private readonly grid: Grid,
    private readonly ledger: Ledger,
    private readonly survey?: Survey,
  ) {
    this.weights = new Weights(grid.axes);
  }

  /** Takes in what the ledger has gained, which must be at least one result in all. */
  update(): void {
    if (this.fittedVersion !== this.ledger.version) this.fit();
    for (const cell of [...this.ledger.pending.values()].slice(-maxExpected))
      this.process?.expect(cell);
  }

  scoreOf({ time }: Result): number {
    return normalScore(time, this.times);
  }

  /** The candidate that is expected to pass the target score by the most. */
  choose(candidates: readonly Cell[], target: number): Cell | undefined {
    const { process } = this;
    if (!process) return undefined;
    const roughly = byExpectedGain(candidates, target, (cell) => process.estimate(cell));
    const shortlist = roughly.slice(0, shortlistLength);
    return byExpectedGain(shortlist, target, (cell) => process.predict(cell))[0];
  }

  private fit(): void {
    const { grid, ledger, weights, arena, survey } = this;
    this.ranking = [...ledger.results.values()].sort((a, b) =>
      a.time === b.time ? 0 : a.time - b.time,
    );
    this.times = this.ranking.map(({ time }) => time);
    const observations = this.thinned(this.ranking).map((result) => ({
      cell: result.cell,
      score: this.scoreOf(result),
    }));
    const condition = (): GaussianProcess => {
      arena.reset();
      return new GaussianProcess(grid.axes, weights.current(), observations, arena, survey);
    };

    // The weights follow the results a step at a time, which spreads the cost over the proposals.
    const unlearnt = ledger.version - this.learntVersion;
    const steps = this.ranking.length < fewResults ? Math.min(unlearnt, 4) : Number(unlearnt >= 3);
    this.process = condition();
    for (let step = 0; step < steps; step++) {
      if (step > 0) this.process = condition();
      weights.ascend(this.process.slopes());
      this.learntVersion = ledger.version;
    }
    this.fittedVersion = ledger.version;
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

function byExpectedGain(
  cells: readonly Cell[],
  target: number,
  believe: (cell: Cell) => Belief,
): Cell[] {
  const gains = cells.map((cell) => {
    const { mean, deviation } = believe(cell);
    return { cell, gain: expectedGain(mean - target, deviation) };
  });
  return gains.sort((a, b) => b.gain - a.gain).map(({ cell }) => cell);
}
