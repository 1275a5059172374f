import { Command, InvalidArgumentError, Option } from "commander";
import { pack, runOnHost } from "./pack/pack.js";
import { runSuites } from "./run-suites.js";
import type { Settings, Suite } from "./suite.js";
import { suites } from "./suites/index.js";

interface Flags extends Omit<Settings, "budgetSeconds"> {
  readonly budget?: number;
  readonly out: string;
  readonly pack?: string;
  readonly on?: string;
}

function addSuites(pattern: string, earlier: readonly Suite[] = []): Suite[] {
  const matches = suites.filter(({ name }) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
  if (matches.length === 0) throw new InvalidArgumentError("There is no such suite.");
  return [...new Set([...earlier, ...matches])];
}

function seconds(text: string): number {
  if (!/^\d+(\.\d+)?s?$/.test(text)) throw new InvalidArgumentError("Expected seconds.");
  return Number.parseFloat(text);
}

async function run(chosen: Suite[], flags: Flags): Promise<void> {
  const { out, pack: packFolder, on, budget, ...others } = flags;
  const settings = { ...others, budgetSeconds: budget };
  if (packFolder) return pack(chosen, settings, packFolder);
  const passed = await (on
    ? runOnHost(chosen, settings, on, out)
    : runSuites(chosen, settings, out));
  process.exitCode = passed ? 0 : 1;
}

await new Command("npm run bench --")
  .description("Run benchmark suites, and set their headlines beside the stored ones.")
  .argument("<suite...>", "names, or the start of some and a *", addSuites)
  .option("--out <folder>", "where the results go", "kernelpick-out/bench")
  .option("--pack <folder>", "pack the run for a bare, offline host, and do not start it")
  .addOption(
    new Option("--on <shell>", 'pack it, and run it through a shell such as "ssh HOST"').conflicts(
      "pack",
    ),
  )
  .option("--budget <seconds>", "tune for this long; with 0, time the untuned choices", seconds)
  .option("--only <pattern>", "keep the cases whose key matches a regular expression")
  .option("--between", "put a foreign kernel between calls")
  .option("--no-between", "time calls back to back")
  .addOption(
    new Option("--backend <name>", "rehearse on another back end").choices([
      "cuda",
      "webgpu",
      "wasm",
    ]),
  )
  .option("--smoke", "run the smallest form of a suite, which measures nothing well")
  .addHelpText("after", `\nSuites:\n${suites.map(({ name }) => `  ${name}`).join("\n")}`)
  .showHelpAfterError("Add --help to see the suites.")
  .action(run)
  .parseAsync()
  .catch(({ message }: Error) => {
    console.error(message);
    process.exitCode = 1;
  });
