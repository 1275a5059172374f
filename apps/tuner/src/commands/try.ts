import { spawn } from "node:child_process";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { exportTorchPackage } from "@kernelpick/selector";
import { Command, InvalidArgumentError, Option } from "commander";
import { seconds, selectorIn, wholeNumber } from "../arguments.js";
import { writeTorchPackage } from "../export/torch-package.js";
import { plural } from "../figures.js";
import { note, printJson, warn, writeFiles, writeOutput } from "../output.js";
import { readSelector } from "../selector-files.js";
import { statusOf } from "../try/child.js";
import { type Count, recordedProblems } from "../try/recorded-problems.js";
import {
  type Comparison,
  compare,
  operatorsOf,
  printResults,
  type ReportLine,
  type Results,
} from "../try/results.js";
import { logsIn, type Probe, ProgramFailure, type Run, UserProgram } from "../try/user-program.js";
import { UsageError } from "../usage-error.js";

interface Flags {
  readonly budget: number;
  readonly out: string;
  readonly runs: number;
  readonly selector?: string;
  readonly json?: boolean;
}

const examples = `
The program needs no change. It is run once to record its calls, once to build the kernels, and
then in turns without and with them. Choose arguments with which it ends by itself.

Examples:
  kernelpick try -- python generate.py --tokens 200
  kernelpick try --budget 5m -- torchrun --nproc-per-node 2 evaluate.py`;

export const command: Command = new Command("try")
  .description("Tune for a PyTorch program, and time it before and after.")
  .usage("[options] -- <command...>")
  .argument("<command...>", "the program and its arguments")
  .addOption(
    new Option("--budget <time>", "bounds the tuning").argParser(seconds).default(60, "60s"),
  )
  .option("--out <folder>", "where the selector and the package tuned go", "kernelpick-out")
  .option("--runs <count>", "the timed runs without the kernels, and as many with", twoOrMore, 2)
  .addOption(
    new Option("--selector <file>", "use this one, and neither record nor tune").conflicts(
      "budget",
    ),
  )
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (words: string[], flags: Flags): Promise<void> => {
    // Without the mark, an option of the program's may have been taken for one of ours.
    if (process.argv.slice(-words.length).some((word, at) => word !== words[at])) {
      throw new UsageError("put -- before the program, as in: kernelpick try -- python main.py");
    }
    await mkdir(flags.out, { recursive: true }).catch((cause: Error) => {
      throw new UsageError(`cannot use --out ${flags.out}: ${cause.message}`, { cause });
    });
    const scratch = await mkdtemp(join(tmpdir(), "kernelpick-"));
    const places = { scratch, out: flags.out, output: flags.json ? 2 : 1 };
    try {
      const results = await tryProgram(new UserProgram(words, places), scratch, flags);
      if (flags.json) printJson(results);
      else printResults(results);
      if (results.afterSeconds.length > 0) note(adviceFor(flags.out));
    } catch (error) {
      if (!(error instanceof ProgramFailure)) throw error;
      note(`kernelpick: ${error.message}`);
      process.exitCode = error.status;
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });

function twoOrMore(text: string): number {
  const count = wholeNumber(text);
  if (count < 2) throw new InvalidArgumentError("Expected 2 or more, to see the noise.");
  return count;
}

const adviceFor = (out: string): string => `
The program's own output is in ${Object.values(logsIn(out)).join(" and ")}.
To use the kernels, copy the folder ${join(out, "tuned")} next to your program, and add:
  import tuned; tuned.enable(model)`;

async function tryProgram(program: UserProgram, scratch: string, flags: Flags): Promise<Results> {
  const { out, runs } = flags;
  const total = (flags.selector ? 1 : 2) + 2 * runs;
  let count = 0;
  const announce = (purpose: string): void => note(`Run ${++count} of ${total}: ${purpose}.`);
  note(`This runs your program up to ${total} times, and shows the first run's output.`);

  if (!flags.selector) {
    announce("recording its calls");
    const recorded = await program.run<Count>(await writeRecorder(join(scratch, "recorder")));
    const problems = recordedProblems(recorded.processes);
    if (problems.length === 0) return withoutCalls(recorded);
    await tune(problems, flags, recorded.python);
  }
  const file = selectorIn(flags.selector ?? out);
  const probe = { task: "serve", package: join(out, "tuned") } as const;
  await writeTorchPackage(probe.package, await readSelector(file), file);

  announce("building the kernels, and racing each against PyTorch's");
  let served = await program.run<ReportLine>(probe);
  const lines = served.processes.flat();
  if (lines.length === 0 && flags.selector) return withoutCalls(served);
  if (lines.length === 0) warn("the program ended abruptly, so only its whole run can be timed");
  const isWorthTiming = lines.length === 0 || lines.some((line) => line.served);
  const [before, after]: [Run<unknown>[], Run<unknown>[]] = [[], []];
  while (isWorthTiming && after.length < runs) {
    announce("timing it as it is");
    before.push(await program.run({ task: "time" }));
    announce("timing it with the kernels");
    served = await program.run<ReportLine>(probe);
    after.push(served);
  }
  return {
    ...(compare(before, after, "seconds") ?? untimed("nothing served")),
    fromFirstCall: compare(before, after, "workSeconds"),
    package: probe.package,
    operators: operatorsOf(served.processes.flat()),
  };
}

/** A package without kernels, whose hooks can only take notes. */
async function writeRecorder(folder: string): Promise<Probe> {
  await writeFiles(folder, exportTorchPackage());
  return { task: "record", package: folder };
}

function withoutCalls({ processes, obstacle }: Run<unknown>): Results {
  if (obstacle) warn(`no calls can be served, since ${obstacle}`);
  const verdict = processes.length > 0 ? "no calls" : "no PyTorch";
  return { ...untimed(verdict), fromFirstCall: null, package: null, operators: [] };
}

function untimed(verdict: Comparison["verdict"]): Comparison {
  return { verdict, beforeSeconds: [], afterSeconds: [] };
}

/** In a process of its own, whose whole life the budget bounds. */
async function tune(
  problems: readonly Count[],
  { out, budget }: Flags,
  python?: string,
): Promise<void> {
  const workload = join(out, "problems.txt");
  await writeOutput(
    workload,
    problems.map(({ problem, calls }) => `${problem}@${Math.ceil(calls)}\n`).join(""),
  );
  note(`Tuning ${plural(problems.length, "problem")} for ${budget} s.`);
  const flags = ["--backend", "cuda", "--between", "--budget", `${budget}s`, `--out=${out}`];
  const words = [process.argv[1] ?? "", "tune", ...flags, "--json", "--", workload];
  // NVRTC is looked for among the packages of `python3`, and the program's own has one.
  const PATH = [python && dirname(python), process.env.PATH].filter(Boolean).join(delimiter);
  const env = { ...process.env, PATH };
  const child = spawn(process.execPath, words, { env, stdio: ["ignore", "ignore", "inherit"] });
  if ((await statusOf(child)) !== 0) throw new Error(`could not tune ${workload}`);
}
