import type { StrategyName } from "../search/index.js";
import { ProblemSearch } from "./problem-search.js";
import { byPriority, stakeOf } from "./representatives.js";
import type { Run } from "./run.js";
import { type Batch, runBatches } from "./schedule.js";
import type { Target } from "./target.js";

/**
 * The trials that a problem needs, its final race included. Covering the whole workload is worth a
 * shallow search; when that is out of reach, fewer representatives get a deeper one.
 */
const leastTrials = { toCoverAll: 8, asRepresentative: 20 };
/** While others wait, no problem's least trials may take more than this share of the time. */
const greatestShare = 1 / 3;
/** A batch makes setting a problem up worth while, yet leaves the strategy its feedback. */
const batching = { least: 4, most: 8, milliseconds: 600 };
const hintCount = 2;

/** How long the search may go on, and how. */
export interface SearchPlan {
  /** For the search and the final races together. */
  readonly milliseconds: number;
  /** When to stop, given the problems taken on so far, whose races are yet to come. */
  end(admitted: readonly Target[]): number;
  readonly strategy: StrategyName;
}

/**
 * Searches as many problems as the time allows, and resolves to those. Half the time is shared
 * equally, and half by call count times time.
 */
export async function searchPhase(
  run: Run,
  targets: readonly Target[],
  plan: SearchPlan,
): Promise<Target[]> {
  const admitted: Target[] = [];
  const queue = admissions(targets, admitted, plan.milliseconds * run.runners.length);
  const open = new Set<ProblemSearch>();

  async function nextSearch(): Promise<ProblemSearch | undefined> {
    const { value: target } = queue.next();
    if (!target) return neediest(open);
    admitted.push(target);
    const hints = await run.logbook.hintsFor(target.key, hintCount);
    const search = new ProblemSearch(run, target, hints, plan.strategy);
    open.add(search);
    // One that an earlier run has searched waits for those that it did not reach.
    return search.spentMilliseconds > 0 ? nextSearch() : search;
  }

  async function nextBatch(): Promise<Batch | undefined> {
    while (performance.now() < plan.end(admitted)) {
      const search = await nextSearch();
      if (!search) return undefined;
      const batch = search.target.abandoned ? undefined : batchOf(search);
      if (batch) return batch;
      open.delete(search);
    }
    return undefined;
  }

  await runBatches(run, nextBatch, () => plan.end(admitted));
  return admitted;
}

/** Lazy, so that each decision uses the pace of the trials so far. */
function* admissions(
  targets: readonly Target[],
  admitted: readonly Target[],
  milliseconds: number,
): Generator<Target, undefined> {
  const costOf = (some: readonly Target[]): number =>
    some.reduce((sum, target) => sum + target.trialMilliseconds, 0);
  const coversAll = leastTrials.toCoverAll * costOf(targets) <= milliseconds;
  const room = milliseconds / (coversAll ? leastTrials.toCoverAll : leastTrials.asRepresentative);
  const roomForOne =
    (milliseconds / leastTrials.toCoverAll) * Math.max(greatestShare, 1 / targets.length);
  let taken = 0;
  // Those that together take under a quarter of the room go first, lest a slow one crowd them out.
  const cheap = targets.filter((target) => 4 * targets.length * target.trialMilliseconds <= room);
  for (const target of new Set([...cheap, ...byPriority(targets)])) {
    const cost = target.trialMilliseconds;
    if (cost > roomForOne || taken + cost > room) continue;
    yield target;
    taken = costOf(admitted);
  }
  // A single trial is still better than a prediction from nothing.
  const [cheapest] = targets.toSorted((a, b) => a.trialMilliseconds - b.trialMilliseconds);
  if (admitted.length === 0 && cheapest && cheapest.trialMilliseconds < 2 * milliseconds)
    yield cheapest;
}

/** The search that has had least of its share. */
function neediest(open: ReadonlySet<ProblemSearch>): ProblemSearch | undefined {
  const stakes = [...open].map((search) => ({ search, stake: stakeOf(search.target) }));
  const total = stakes.reduce((sum, { stake }) => sum + stake, 0) || 1;
  const used = ({ search, stake }: (typeof stakes)[number]): number =>
    search.spentMilliseconds / (1 / open.size + stake / total);
  return stakes.sort((first, second) => used(first) - used(second))[0]?.search;
}

function batchOf(search: ProblemSearch): Batch | undefined {
  const { target } = search;
  const forecast = target.trialMilliseconds;
  const size = Math.min(
    batching.most,
    Math.max(batching.least, Math.floor(batching.milliseconds / forecast)),
  );
  const entrants = search.propose(size);
  if (entrants.length === 0) return undefined;
  // Charged at once, or the same search would fill the queue while its kernels compile.
  search.spentMilliseconds += entrants.length * forecast;
  return {
    target,
    entrants,
    onTrial(entrant, milliseconds): void {
      search.spentMilliseconds += milliseconds - forecast;
      search.learn(entrant);
    },
  };
}
