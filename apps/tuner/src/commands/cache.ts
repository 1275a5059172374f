import { findStale } from "@kernelpick/kernel-cache-nearest";
import { parseProblem } from "@kernelpick/problem-key";
import { Command } from "commander";
import { exportStore } from "../cache/export.js";
import { importFiles } from "../cache/import.js";
import { storeOption, withStore } from "../open-store.js";
import { note, printJson, printTable } from "../output.js";
import { UsageError } from "../usage-error.js";

interface Options {
  readonly store: string;
  readonly json?: boolean;
}

async function showStats({ store: path, json }: Options): Promise<void> {
  const [stats, devices] = await withStore(path, { create: false }, (store) =>
    Promise.all([store.stats(), store.devices()]),
  );
  if (json) return printJson({ ...stats, deviceList: devices });
  printTable(
    [{ right: "trials" }, { right: "problems" }, { right: "devices" }],
    [[stats.trials, stats.problems, stats.devices]],
  );
  if (devices.length === 0) return;
  process.stdout.write("\n");
  const fields = ["name", "backend", "architecture", "driver", "compiler"] as const;
  printTable(
    fields,
    devices.map((device) => fields.map((field) => device[field])),
  );
}

async function writeExport({ store, json, out }: Options & { out?: string }): Promise<void> {
  if (json && out === undefined) {
    throw new UsageError("--json needs --out, or the trials would be printed along with it");
  }
  const trials = await exportStore(store, out);
  if (json) printJson({ trials, out });
  else if (out !== undefined) note(`Trials written to ${out}: ${trials}.`);
}

async function addFiles(
  files: string[],
  { store, json, device, problem }: Options & { device?: string; problem?: string },
): Promise<void> {
  const counts = await importFiles(files, store, {
    device,
    problem: problem === undefined ? undefined : parseProblem(problem),
  });
  if (json) return printJson(counts);
  printTable(
    [{ right: "added" }, { right: "already there" }, { right: "conflicting" }],
    [[counts.added, counts.known, counts.conflicting]],
  );
}

async function prune({ store: path, json, dryRun }: Options & { dryRun?: boolean }): Promise<void> {
  // Only pruning needs the kernel generators.
  const { isStale } = await import("@kernelpick/autotune");
  await withStore(path, { create: false }, async (store) => {
    const groups = await findStale(store, isStale);
    const ids = groups.flatMap((group) => group.ids);
    const stale = groups.map(({ device, kernel, sourceHash, ids }) => ({
      device: device.name,
      kernel: kernel.name,
      sourceHash,
      trials: ids.length,
    }));
    if (!json && stale.length > 0) {
      printTable(["device", "kernel", "source", { right: "trials" }], stale.map(Object.values));
    }
    const removed = dryRun || ids.length === 0 ? 0 : await store.remove(ids);
    if (json) printJson({ stale, removed });
    else note(`Stale trials: ${ids.length}. Removed: ${removed}.`);
  });
}

const examples = `
Examples:
  kernelpick cache stats
  kernelpick cache export --out laptop.jsonl
  kernelpick cache import laptop.jsonl --store fleet.db
  kernelpick cache import results.t4.json.gz --device A100 --problem stencil:n=4096
  kernelpick cache merge first/store.db second/store.db --store fleet.db
  kernelpick cache prune --dry-run`;

export const command: Command = new Command("cache")
  .description("Look after a store of trials, also while others write to it.")
  .addHelpText("after", examples);

function subcommand(name: string, description: string): Command {
  return command
    .command(name)
    .description(description)
    .addOption(storeOption)
    .option("--json", "print one JSON document");
}

subcommand("stats", "Counts the trials, problems and devices.").action(showStats);

subcommand("export", "Writes every trial as JSON Lines.")
  .option("--out <file>", "where to write them, in place of standard output")
  .action(writeExport);

subcommand("import", "Adds the trials of other files. Repeats and order make no difference.")
  .alias("merge")
  .argument(
    "<files...>",
    "exports, stores, Kernel Tuner cache files or T4 results; - is standard input",
  )
  .option("--device <name>", "the device that another tuner's file was timed on")
  .option("--problem <text>", "the problem that it timed, such as stencil:n=4096")
  .action(addFiles);

subcommand("prune", "Lists, then removes, the trials of built-in kernels that have since changed.")
  .option("--dry-run", "only list them")
  .action(prune);
