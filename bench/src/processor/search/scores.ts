/** Replays each strategy on the recorded tables. The scores do not depend on the machine. */
import { type Recording, type ReplayOptions, replay } from "@kernelpick/autotune/interchange";
import { mean } from "../../statistics.js";
import { fourPlaces, microsOf, siblingsOf, type Table } from "./tables.js";

export interface Strategy extends Pick<ReplayOptions, "strategy" | "ahead"> {
  priorsOf?(others: Recording[]): Recording[];
}

type ByBudget = Record<number, number>;

export interface Score {
  readonly mean: ByBudget;
  readonly standardError: ByBudget;
  readonly perTable: Record<string, ByBudget>;
}

const budgets = [25, 50, 100, 200];

const all = (others: Recording[]): Recording[] => others;

/** The slowest rows become the fastest. Failures stay as they are. */
function reversed(others: Recording[]): Recording[] {
  return others.map((recording) => ({
    ...recording,
    rows: recording.rows.map((row) => ({
      ...row,
      outcome: { ...row.outcome, micros: 1 / microsOf(row) },
    })),
  }));
}

export const strategies: Readonly<Record<string, Strategy>> = {
  default: {},
  "default, with priors": { priorsOf: all },
  "default, with one prior": { priorsOf: (others) => others.slice(0, 1) },
  "default, with reversed priors": { priorsOf: reversed },
  "default, 4 ahead": { ahead: 4 },
  "default, with priors, 4 ahead": { priorsOf: all, ahead: 4 },
  descent: { strategy: "descent" },
  "descent, with priors": { strategy: "descent", priorsOf: all },
  random: { strategy: "random" },
};

function byBudget(figure: (budget: number) => number): ByBudget {
  return Object.fromEntries(budgets.map((budget) => [budget, fourPlaces(figure(budget))]));
}

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return (mean(values.map((value) => (value - centre) ** 2)) * values.length) / (values.length - 1);
}

/** No strategy is told its budget, so a shorter run is the start of a longer one. */
export function score(
  tables: readonly Table[],
  { priorsOf, ...options }: Strategy,
  { seed, runs }: { readonly seed: number; readonly runs: number },
): Score {
  const scored = tables.map((table) => {
    const priors = priorsOf?.(siblingsOf(table, tables).map(({ recording }) => recording));
    const searches = replay(table.recording, {
      budget: Math.max(...budgets),
      seed,
      runs,
      priors,
      ...options,
    });
    const micros = table.recording.rows.map(microsOf);
    const optimum = Math.min(...micros);
    const fractions = (budget: number): number[] =>
      searches.map(
        ({ visited }) =>
          optimum / Math.min(...visited.slice(0, budget).map((row) => micros[row] as number)),
      );
    return { name: table.name, fractions };
  });
  const overTables = (figure: (fractions: number[]) => number, budget: number): number =>
    mean(scored.map(({ fractions }) => figure(fractions(budget))));
  return {
    mean: byBudget((budget) => overTables(mean, budget)),
    standardError: byBudget((budget) =>
      Math.sqrt(overTables(variance, budget) / runs / scored.length),
    ),
    perTable: Object.fromEntries(
      scored.map(({ name, fractions }) => [name, byBudget((budget) => mean(fractions(budget)))]),
    ),
  };
}
