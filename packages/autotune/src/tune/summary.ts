import type { Failure, Trial } from "@kernelpick/kernel-cache-nearest";
import { type Selector, select } from "@kernelpick/selector";
import { groupBy } from "../group-by.js";
import type { Final } from "./finals.js";
import type { Target } from "./target.js";
import type { TunedProblem, Tuning } from "./tuning.js";

/** With fewer trials than this, a search has hardly begun. */
const respectableTrials = 16;

export function summariseProblem(
  target: Target,
  final: Final | undefined,
  selector: Selector | null,
): TunedProblem {
  const { key, count, work, floorMicros, standings } = target;
  const tried = standings.micros.size;
  const untimed = { kernel: null, micros: null, defaultMicros: null, peerMicros: null };
  const facts = { key, count, status: "tuned" as const, ...untimed, floorMicros, ...work, tried };
  if (final) return { ...facts, ...final };
  const ranking = standings.ranking();
  const untuned = ranking.find(({ name }) => name === target.defaults[0]?.name);
  // An earlier run's race says more than this run's luckiest trial, and the selector goes by it.
  const winner = ranking.find(({ name }) => name === standings.winner(untuned?.name));
  const best = winner ?? ranking[0];
  if (best) {
    const times = { micros: best.micros, defaultMicros: untuned?.micros ?? null };
    return { ...facts, status: winner ? "tuned" : "partial", kernel: best.name, ...times };
  }
  if (tried > 0) return { ...facts, status: "failed" };
  const predicted = (selector && select(selector, target.problem).kernel) ?? target.defaults[0];
  return { ...facts, status: "predicted", kernel: predicted?.name ?? null };
}

export function isBarelySearched({ standings, spaces }: Target): boolean {
  const size = [...spaces.values()].reduce((sum, space) => sum + space.size, 0);
  return standings.micros.size < Math.min(size, respectableTrials);
}

export function summariseFailures(trials: readonly Trial[]): Tuning["failures"] {
  const failed = trials.flatMap(({ outcome, kernel, problem }) =>
    outcome.status === "measured"
      ? []
      : [
          {
            cause: outcome.status as Failure,
            kernel: kernel.name,
            problem,
            reason: outcome.reason,
          },
        ],
  );
  return [...groupBy(failed, ({ cause }) => cause).values()].flatMap((alike) =>
    alike.slice(0, 1).map((first) => ({ ...first, count: alike.length })),
  );
}
