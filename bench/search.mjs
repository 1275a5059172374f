// Replays every strategy on the recorded tables, beside Kernel Tuner's recorded scores, and times
// proposals and the building of spaces.   node bench/search.mjs [--seed 2000] [--runs 10]
// Scores take some minutes and do not depend on the machine; --keep-scores measures only the rest.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { replay } from "../packages/autotune/dist/interchange/index.js";
import { definitions, here, mean, microsOf, readJson, rounded, tables } from "./search-tables.mjs";

const { values } = parseArgs({
  options: {
    "keep-scores": { type: "boolean" },
    seed: { type: "string", default: "2000" },
    runs: { type: "string", default: "10" },
  },
});
const [seed, runs] = [Number(values.seed), Number(values.runs)];

const budgets = [25, 50, 100, 200];
const byBudget = (figure) =>
  Object.fromEntries(budgets.map((budget) => [budget, rounded(figure(budget))]));

/** No strategy is told its budget, so a shorter run is the start of a longer one. */
function score({ priorsOf = () => [], ...options }) {
  const scored = tables.map(({ name, kernel, recording }) => {
    const others = tables.filter((table) => table.kernel === kernel && table.name !== name);
    const priors = priorsOf(others.map((table) => table.recording));
    const times = recording.rows.map(microsOf);
    const optimum = Math.min(...times);
    const searches = replay(recording, {
      budget: Math.max(...budgets),
      seed,
      runs,
      priors,
      ...options,
    });
    return {
      name,
      fractions: (budget) =>
        searches.map(
          ({ visited }) => optimum / Math.min(...visited.slice(0, budget).map((row) => times[row])),
        ),
    };
  });
  const variance = (numbers) =>
    (mean(numbers.map((number) => (number - mean(numbers)) ** 2)) * runs) / (runs - 1);
  return {
    mean: byBudget((budget) => mean(scored.map(({ fractions }) => mean(fractions(budget))))),
    standardError: byBudget((budget) =>
      Math.sqrt(
        mean(scored.map(({ fractions }) => variance(fractions(budget)))) / runs / scored.length,
      ),
    ),
    perTable: Object.fromEntries(
      scored.map(({ name, fractions }) => [name, byBudget((budget) => mean(fractions(budget)))]),
    ),
  };
}

const inFreshProcess = (script, input) =>
  JSON.parse(execFileSync(process.execPath, [here(script)], { input: JSON.stringify(input) }));

function measureSpaces() {
  const parameters = Object.fromEntries(
    [..."abcdefghi"].map((name) => [name, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]),
  );
  const spaces = {
    ...definitions,
    "10^9, pruned": {
      parameters,
      constraints: ["a * b * c * d * e * f * g * h * i <= 500000", "a % b == 0 or c < i"],
    },
    "10^9, entangled": { parameters, constraints: ["(a * i + b * h + c * g + d * f + e) % 7 < 3"] },
  };
  return Object.fromEntries(
    Object.entries(spaces).map(([name, definition]) => [
      name,
      inFreshProcess("search-spaces.mjs", definition),
    ]),
  );
}

const all = (others) => others;
const first = (others) => others.slice(0, 1);
/** The slowest rows become the fastest. Failures stay as they are. */
const reversed = (others) =>
  others.map((recording) => ({
    ...recording,
    rows: recording.rows.map((row) => ({
      ...row,
      outcome: { ...row.outcome, micros: 1 / microsOf(row) },
    })),
  }));

const settings = {
  default: {},
  "default, with priors": { priorsOf: all },
  "default, with one prior": { priorsOf: first },
  "default, with reversed priors": { priorsOf: reversed },
  "default, 4 ahead": { ahead: 4 },
  "default, with priors, 4 ahead": { priorsOf: all, ahead: 4 },
  descent: { strategy: "descent" },
  "descent, with priors": { strategy: "descent", priorsOf: all },
  random: { strategy: "random" },
};

function scoreAll() {
  const strategies = {};
  for (const [name, setting] of Object.entries(settings)) {
    strategies[name] = score(setting);
    console.error(name, strategies[name].mean);
  }
  return { seed, runs, strategies };
}

const resultPath = here("results/search.json");
const scores = values["keep-scores"] ? JSON.parse(readFileSync(resultPath, "utf8")) : scoreAll();

const baselines = readJson("baselines.json");
const peers = Object.entries(baselines.strategies).filter(([, { kind }]) => kind === "peer");
const result = {
  metric: "best time in the table / best time found, averaged over seeds and then over tables",
  machine: { processor: cpus()[0].model, node: process.version, load: loadavg()[0] },
  seed: scores.seed,
  runs: scores.runs,
  strategies: scores.strategies,
  peer: {
    name: baselines.peer.name,
    version: baselines.peer.version,
    recorded: true,
    mean: Object.fromEntries(peers.map(([name, { mean }]) => [name, mean])),
  },
  proposalCpuMillis: inFreshProcess("search-proposals.mjs"),
  spaces: measureSpaces(),
};
console.error(result.proposalCpuMillis, result.spaces);
writeFileSync(resultPath, `${JSON.stringify(result, null, 2)}\n`);
