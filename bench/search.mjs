// Replays every strategy on the recorded tables, beside Kernel Tuner's recorded scores, and times
// proposals and the building of spaces.   node bench/search.mjs [--seed 2000] [--runs 10]
// Scores take some minutes and do not depend on the machine; --keep-scores measures only the rest.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { readRecording, replay } from "../packages/autotune/dist/interchange/index.js";
import { createStrategy } from "../packages/autotune/dist/search/index.js";
import { buildSpace } from "../packages/predicates/dist/index.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const data = join(process.env.KERNELPICK_DATA ?? here("../../shared/data"), "search-spaces");
const readJson = (name) => JSON.parse(readFileSync(join(data, name), "utf8"));
const { values } = parseArgs({
  options: {
    "keep-scores": { type: "boolean" },
    seed: { type: "string", default: "2000" },
    runs: { type: "string", default: "10" },
  },
});
const [seed, runs] = [Number(values.seed), Number(values.runs)];

const budgets = [25, 50, 100, 200];
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const rounded = (number) => Number(number.toFixed(4));
const byBudget = (figure) =>
  Object.fromEntries(budgets.map((budget) => [budget, rounded(figure(budget))]));
const microsOf = ({ outcome }) => outcome.micros ?? Infinity;

const definitions = Object.fromEntries(
  Object.entries(readJson("spaces.json")).map(([kernel, { parameters, conditions }]) => [
    kernel,
    { parameters, constraints: conditions },
  ]),
);
const tables = readdirSync(join(data, "tables")).map((file) => {
  const name = file.replace(".csv.gz", "");
  return {
    name,
    kernel: name.split("-")[0],
    recording: readRecording(readFileSync(join(data, "tables", file)), file),
  };
});

/** No strategy is told its budget, so a shorter run is the start of a longer one. */
function score({ warm, ...options }) {
  const scored = tables.map(({ name, kernel, recording }) => {
    const others = tables.filter((table) => table.kernel === kernel && table.name !== name);
    const priors = warm ? others.map((table) => table.recording) : [];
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

/** Each of 200 single proposals on every table, with another table of the kernel as the prior or none. */
function timeProposals(warm) {
  const timesByKey = ({ recording }) =>
    new Map(recording.rows.map((row) => [Object.values(row.configuration).join(), microsOf(row)]));
  const millis = tables.flatMap((table) => {
    const space = buildSpace(definitions[table.kernel]);
    const times = timesByKey(table);
    const guesses = timesByKey(
      tables.find((other) => other.kernel === table.kernel && other !== table),
    );
    const prior = warm
      ? (configuration) => guesses.get(Object.values(configuration).join())
      : undefined;
    const strategy = createStrategy("default", space, { seed, prior });
    return Array.from({ length: 200 }, () => {
      const before = process.cpuUsage();
      const [configuration] = strategy.ask(1);
      const { user, system } = process.cpuUsage(before);
      strategy.tell(configuration, times.get(Object.values(configuration).join()));
      return (user + system) / 1000;
    });
  });
  millis.sort((a, b) => a - b);
  const quantile = (share) => rounded(millis[Math.floor(share * (millis.length - 1))]);
  return {
    mean: rounded(mean(millis)),
    median: quantile(0.5),
    percentile99: quantile(0.99),
    most: quantile(1),
  };
}

function measureSpaces() {
  const parameters = Object.fromEntries(
    [..."abcdefghi"].map((name) => [name, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]),
  );
  const all = {
    ...definitions,
    "10^9, pruned": {
      parameters,
      constraints: ["a * b * c * d * e * f * g * h * i <= 500000", "a % b == 0 or c < i"],
    },
    "10^9, entangled": { parameters, constraints: ["(a * i + b * h + c * g + d * f + e) % 7 < 3"] },
  };
  const measure = (definition) =>
    JSON.parse(
      execFileSync(process.execPath, [here("search-spaces.mjs")], {
        input: JSON.stringify(definition),
      }),
    );
  return Object.fromEntries(
    Object.entries(all).map(([name, definition]) => [name, measure(definition)]),
  );
}

const settings = {
  default: {},
  "default, with priors": { warm: true },
  "default, 4 ahead": { ahead: 4 },
  "default, with priors, 4 ahead": { warm: true, ahead: 4 },
  descent: { strategy: "descent" },
  "descent, with priors": { strategy: "descent", warm: true },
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
  proposalCpuMillis: { cold: timeProposals(false), withPrior: timeProposals(true) },
  spaces: measureSpaces(),
};
console.error(result.proposalCpuMillis, result.spaces);
writeFileSync(resultPath, `${JSON.stringify(result, null, 2)}\n`);
