import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { note } from "./output.js";

/** Loaded on demand, so that no command pays for the libraries of the others. */
const commands = new Map<string, () => Promise<{ command: Command }>>([
  ["tune", () => import("./commands/tune.js")],
  ["try", () => import("./commands/try.js")],
  ["run", () => import("./commands/run.js")],
  ["select", () => import("./commands/select.js")],
  ["export", () => import("./commands/export.js")],
  ["bench", () => import("./commands/bench.js")],
  ["report", () => import("./commands/report.js")],
  ["serve", () => import("./commands/serve.js")],
  ["devices", () => import("./commands/devices.js")],
  ["problems", () => import("./commands/problems.js")],
  ["check", () => import("./commands/check.js")],
  ["shapes", () => import("./commands/shapes.js")],
  ["learn", () => import("./commands/learn.js")],
  ["cache", () => import("./commands/cache.js")],
  ["plan-fft", () => import("./commands/plan-fft.js")],
  ["worker", () => import("./commands/worker.js")],
  ["replay", () => import("./commands/replay.js")],
]);

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };

const firstSteps = `
A first run:
  kernelpick tune gemm:m=512,n=64,k=256 --budget 20s
  kernelpick select kernelpick-out/selector.json gemm:m=600,n=48,k=256 --explain`;

/** Runs one command line and resolves to its exit code: 1 for a failed job, 2 for bad input. */
export async function runProgram(words: readonly string[]): Promise<number> {
  try {
    const program = await buildProgram(words[0] ?? "");
    await program.parseAsync(words, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    // Commander has already printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    printError(`kernelpick: ${error instanceof Error ? error.message : error}`);
    return error instanceof Error && "badInput" in error && error.badInput ? 2 : 1;
  }
}

async function buildProgram(commandName: string): Promise<Command> {
  const program = new Command("kernelpick")
    .description("Finds the fastest GPU kernel for every shape.")
    .version(version)
    .addHelpText("after", firstSteps);
  for (const load of commandsFor(commandName)) {
    program.addCommand((await load()).command);
  }
  throwInsteadOfExiting(program);
  return program;
}

/** The one that is named, or all for the usage. The version needs none. */
function commandsFor(firstWord: string): Iterable<() => Promise<{ command: Command }>> {
  if (["--version", "-V"].includes(firstWord)) return [];
  const named = commands.get(firstWord);
  return named ? [named] : commands.values();
}

function throwInsteadOfExiting(command: Command): void {
  command
    .configureOutput({ outputError: printError })
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.");
  command.commands.forEach(throwInsteadOfExiting);
}

/** An error may quote an argument, and a queue's URL may hold a password. */
function printError(message: string): void {
  note(message.replace(/\/\/\S*@/g, "//…@").trimEnd());
}
