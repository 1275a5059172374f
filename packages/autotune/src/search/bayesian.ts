// The default strategy. After an opening of warm starts, the prior's favourites or well spread
// draws, each trial goes where a Gaussian process expects the most improvement.
import { Candidates } from "./candidates.js";
import { type Cell, differences } from "./grid.js";
import type { Result } from "./ledger.js";
import { Surrogate } from "./model/surrogate.js";
import { opening } from "./opening.js";
import type { Proposer, Search } from "./proposer.js";
import type { Survey } from "./survey.js";

const leaderCount = 8;
/**
 * After so many results without a gain, half the turns count only gains past the margin. Otherwise
 * a search on a plateau would go on varying the parameters that make no difference.
 */
const patience = 10;
const boldMargin = 1;
const rivalCount = 5;
/** A rival differs from the best result, and from each faster rival, in so many parameters. */
const rivalDistance = 3;

export function bayesian(search: Search): Proposer {
  const proposer = new Bayesian(search);
  return () => proposer.next();
}

class Bayesian {
  private readonly survey?: Survey;
  private readonly model: Surrogate;
  private readonly candidates: Candidates;
  private turn = 0;

  constructor(private readonly search: Search) {
    const { grid, ledger, survey } = search;
    this.survey = survey;
    this.model = new Surrogate(grid, ledger, this.survey);
    this.candidates = new Candidates(search);
  }

  next(): Cell | undefined {
    const { grid, ledger } = this.search;
    if (!grid.space.estimated && ledger.triedCount >= grid.space.size) return undefined;
    this.turn++;
    this.survey?.advance();
    return opening(this.search, this.turn) ?? this.modelled() ?? ledger.drawUntried();
  }

  /** Of four turns in a search that has stalled, two are bold and, later, one goes to a rival. */
  private modelled(): Cell | undefined {
    const { sinceGain } = this.search.ledger;
    const phase = this.turn % 4;
    this.model.update();
    const climb = sinceGain >= 2 * patience && phase === 2 ? this.besideRival() : undefined;
    return climb ?? this.mostPromising(sinceGain >= patience && phase < 2 ? boldMargin : 0);
  }

  private mostPromising(margin: number): Cell | undefined {
    const { model, survey } = this;
    const leaders = model.ranking.slice(0, leaderCount).map(({ cell }) => cell);
    const extras = survey ? survey.champions.concat(survey.favourites) : [];
    const best = model.ranking[0] as Result;
    return model.choose(this.candidates.around(leaders, extras), model.scoreOf(best) + margin);
  }

  /**
   * A step up some other hill than the best result's. It need only beat that hill's own best: the
   * model, which smooths over narrow peaks, would never expect it to beat the overall one.
   */
  private besideRival(): Cell | undefined {
    const rivals = distinctLeaders(this.model.ranking).slice(1);
    const rival = rivals[this.search.grid.below(rivals.length)];
    return (
      rival && this.model.choose(this.candidates.beside(rival.cell), this.model.scoreOf(rival))
    );
  }
}

/** The best result, and then its rivals. */
function distinctLeaders(ranking: readonly Result[]): Result[] {
  const found: Result[] = [];
  for (const result of ranking) {
    if (found.length > rivalCount || result.time === Infinity) break;
    if (found.every(({ cell }) => differences(cell, result.cell) >= rivalDistance))
      found.push(result);
  }
  return found;
}
