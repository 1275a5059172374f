import { type StrategyName, strategyNames } from "@kernelpick/autotune";
import {
  type Recording,
  type ReplayRun,
  readT1Space,
  replay,
} from "@kernelpick/autotune/interchange";
import { buildSpace, type Space } from "@kernelpick/predicates";
import { Command, Option } from "commander";
import { positiveInteger, wholeNumber } from "../arguments.js";
import { printJson, printTable } from "../output.js";
import { readInterchangeBytes, readRecordingFile } from "../read-recording.js";
import { UsageError } from "../usage-error.js";

const maxRuns = 100_000;

interface Options {
  readonly budget: number;
  readonly seed: number;
  readonly runs: number;
  readonly strategy: StrategyName;
  readonly ahead: number;
  readonly prior?: readonly string[];
  readonly space?: string;
  readonly json?: boolean;
}

async function run(path: string, { prior = [], space, json, ...options }: Options): Promise<void> {
  if (options.runs > maxRuns)
    throw new UsageError(`--runs is ${options.runs}; the most is ${maxRuns}`);
  const recording = await readRecordingFile(path);
  const priors: Recording[] = [];
  for (const priorPath of prior) priors.push(await readRecordingFile(priorPath));
  const within = space === undefined ? undefined : await readSpace(space);

  const runs = replay(recording, { ...options, priors, within });
  const fractionOfOptimum =
    runs.reduce((sum, each) => sum + each.fractionOfOptimum, 0) / runs.length;
  if (json)
    return printJson({
      strategy: options.strategy,
      rows: recording.rows.length,
      fractionOfOptimum,
      runs,
    });
  printTable(
    [
      { right: "seed" },
      { right: "tried" },
      { right: "of optimum" },
      { right: "µs" },
      "best configuration",
    ],
    runs.map((each) => [
      each.seed,
      each.visited.length,
      each.fractionOfOptimum.toFixed(3),
      ...describeBest(each, recording),
    ]),
  );
  if (runs.length > 1)
    process.stdout.write(`\nMean fraction of optimum: ${fractionOfOptimum.toFixed(3)}\n`);
}

async function readSpace(path: string): Promise<Space> {
  const space = buildSpace(readT1Space(await readInterchangeBytes(path), path));
  if (space.size === 0)
    throw new UsageError(`${path}: the space is emptied by ${JSON.stringify(space.emptiedBy)}`);
  return space;
}

function describeBest(
  { best }: ReplayRun,
  { rows }: Recording,
): [micros: string, configuration: string] {
  const row = best === null ? undefined : rows[best];
  if (row?.outcome.status !== "measured") return ["", "all failed"];
  const values = Object.entries(row.configuration).map(([name, value]) => `${name}=${value}`);
  return [row.outcome.micros.toFixed(1), values.join(",")];
}

const details = `
A CSV table has a column for each parameter, then status (ok, compile_failed or
runtime_failed) and time_ms. Any of the files may be gzipped.

Examples:
  kernelpick replay convolution-a100.csv.gz --budget 50 --seed 0 --runs 10
  kernelpick replay cache.json --budget 50 --strategy random
  kernelpick replay a100.t4.json --budget 25 --prior a4000.t4.json mi250x.t4.json`;

export const command: Command = new Command("replay")
  .description("Run a search against recorded timings, with no device.")
  .argument("<table>", "a CSV table, a Kernel Tuner cache file or T4 results")
  .requiredOption("--budget <rows>", "how many distinct rows a run may try", positiveInteger)
  .option("--seed <number>", "run i uses this seed plus i", wholeNumber, 0)
  .option("--runs <count>", "how many searches to run", positiveInteger, 1)
  .addOption(
    new Option("--strategy <name>", "how to search").choices(strategyNames).default("default"),
  )
  .option("--prior <tables...>", "timings of the same kernel elsewhere, to start from")
  .option("--space <file>", "a T1 description; only the rows in its space are searched")
  .option("--ahead <count>", "proposals to make before a time is told", wholeNumber, 0)
  .option("--json", "print one JSON document")
  .addHelpText("after", details)
  .action(run);
