import type { Failure, Trial } from "@kernelpick/kernel-cache-nearest";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Selector } from "@kernelpick/selector";
import { geometricMean } from "../learn/withdraw.js";
import { racing, sampling } from "../policy.js";
import { neverPassed } from "../standings.js";
import type { Final } from "./phases/confirm.js";
import type { Validation } from "./phases/validate.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";
import type { TunedProblem, Tuning } from "./tuning.js";

/** A selector, and how well it does on shapes that it was not trained on. */
export type Learnt = Pick<
  Tuning,
  "selector" | "heldOutEfficiency" | "heldOutShapes" | "heldOutRace" | "portfolio"
>;

/** What a run comes to. */
export function summarise(
  { device, ceilings, mode, history }: Run,
  tasks: readonly Task[],
  results: { finals: ReadonlyMap<Task, Final>; learnt: Learnt; interrupted: boolean },
): Omit<Tuning, "unsupported"> {
  const { finals, learnt, interrupted } = results;
  const keys = new Set(tasks.map(({ key }) => key));
  const reused = history.trials.slice(0, history.stored).filter(({ problem }) => keys.has(problem));
  const fresh = history.trials.slice(history.stored);
  const failures = summariseFailures(fresh);
  const failed = failures.reduce((sum, { count }) => sum + count, 0);
  const barred = neverPassed(history.trials);
  return {
    device,
    ceilings,
    ...mode,
    partial: interrupted || tasks.some((task) => !task.isSettled),
    noisy: [...finals.values()].some(({ noisy }) => noisy),
    trials: { measured: fresh.length - failed, reused: reused.length, failed },
    failures,
    problems: tasks.map((task) => {
      const neededSeconds = neededSecondsOf(task);
      const problem = summariseProblem(task, finals.get(task), learnt.selector, barred);
      return neededSeconds ? { ...problem, neededSeconds } : problem;
    }),
    ...learnt,
  };
}

/** Too few fresh shapes say less than cross-validation does. */
export function summariseValidation(
  { efficiencies, contests }: Validation,
  withdrawn: number,
  crossValidated: number | null,
): Omit<Learnt, "selector" | "portfolio"> {
  const isEnough = ({ length }: readonly unknown[]): boolean => length >= sampling.leastValidated;
  const peerGains = contests.flatMap(({ guarded }) => guarded.peerGain ?? []);
  const race = {
    shapes: contests.length,
    gain: geometricMean(contests.map(({ guarded }) => guarded.gain)),
    exportGain: geometricMean(contests.map(({ gain }) => gain)),
    peerGain: isEnough(peerGains) ? geometricMean(peerGains) : null,
    withdrawn,
  };
  return {
    heldOutEfficiency: isEnough(efficiencies) ? geometricMean(efficiencies) : crossValidated,
    heldOutShapes: isEnough(efficiencies) ? efficiencies.length : 0,
    heldOutRace: isEnough(contests) ? race : null,
  };
}

function summariseProblem(
  task: Task,
  final: Final | undefined,
  selector: Selector | null,
  barred: ReadonlySet<string>,
): TunedProblem {
  const { key, count, work, floorMicros, standings } = task;
  const tried = standings.micros.size;
  const untimed = { kernel: null, micros: null, defaultMicros: null, peerMicros: null };
  const facts = { key, count, status: "tuned" as const, ...untimed, floorMicros, ...work, tried };
  if (final) {
    const { noisy: _, ...times } = final;
    return { ...facts, ...times };
  }
  const ranking = standings.ranking();
  const untuned = ranking.find(({ name }) => name === task.space.untuned?.name);
  // An earlier run's race says more than this run's luckiest trial, and the selector goes by it.
  const winner = ranking.find(({ name }) => name === task.winner);
  const best = winner ?? ranking[0];
  if (best) {
    const times = { micros: best.micros, defaultMicros: untuned?.micros ?? null };
    return { ...facts, status: winner ? "tuned" : "partial", kernel: best.name, ...times };
  }
  if (tried > 0) return { ...facts, status: "failed" };
  const predicted = (selector && task.space.answerOf(selector)) ?? task.space.untuned;
  const kernel = predicted && !barred.has(predicted.name) ? predicted.name : null;
  return { ...facts, status: "predicted", kernel };
}

/** Nothing if the budget was not too short for this problem alone. */
function neededSecondsOf(task: Task): number | undefined {
  const { abandonedAfter = 0, trialMilliseconds, affordsRace } = task;
  if (task.isSettled || (affordsRace && task.bestMicros !== undefined)) return undefined;
  const trial = Math.max(trialMilliseconds, 1.5 * abandonedAfter);
  const seconds = (racing.trialsPerRace * trial) / racing.greatestShare / 1000;
  return affordsRace && !task.abandoned ? undefined : Math.ceil(1.2 * seconds);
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
