import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { recallTuning } from "@kernelpick/autotune";
import { deviceKey, sameDevice, type Trial } from "@kernelpick/kernel-cache-nearest";
import { type Selector, selectorSchemas } from "@kernelpick/selector";
import { mergeCases } from "@kernelpick/workloads";
import { Command } from "commander";
import { selectorIn } from "../arguments.js";
import { storeOption, withStore } from "../open-store.js";
import { note, writeOutput } from "../output.js";
import { refuseToOverwrite } from "../overwriting.js";
import { readAssignment, warnOfLeftOut } from "../own-kernels.js";
import { type WorkloadFlags, workloadOptions } from "../read-workloads.js";
import { readSelector } from "../selector-files.js";
import { UsageError } from "../usage-error.js";

interface Flags extends WorkloadFlags {
  readonly store: string;
  readonly out?: string;
  readonly selector?: string;
  readonly device?: string;
}

const examples = `
A store holds no call counts, so name the workload that was tuned to weight the problems by them.
Name a kernel's module too, if it is one of your own. Nothing is measured.

Examples:
  kernelpick report
  kernelpick report gemms.csv --store merged.db --device H100 --out h100.html`;

export const command: Command = workloadOptions(
  new Command("report")
    .description("Make the HTML report again from a store.")
    .argument("[workload...]", "the problems to report on (default: those that were tuned)")
    .addOption(storeOption)
    .option("--out <file>", "where to write it (default: report.html beside the store)")
    .option(
      "--selector <file>",
      "the selector to show (default: selector.json beside the store)",
      selectorIn,
    )
    .option("--device <text>", "a part of a device's name or driver (default: the last one used)"),
)
  .addHelpText("after", examples)
  .action(async (words: string[], flags: Flags): Promise<void> => {
    const out = flags.out ?? join(dirname(flags.store), "report.html");
    await refuseToOverwrite(out, [flags.store, ...words, flags.selector]);
    const stored = await withStore(flags.store, { create: false }, (store) => store.find());
    const trials = trialsOfOneDevice(stored, flags);
    const given = await selectorFor(trials[0], flags);
    const { workload, families } = await readAssignment(
      words,
      { ...flags, backend: trials[0].device.backend },
      given && selectorSchemas(given),
    );
    if (words.length === 0)
      warnOfLeftOut(
        trials,
        families.map(({ name }) => name),
        "as an argument",
      );
    const recalled = recallTuning(trials, {
      families,
      problems: words.length > 0 ? mergeCases(workload).entries : undefined,
      selector: given,
    });
    const { renderReport, resultsOf } = await import("@kernelpick/report");
    const { selector } = recalled;
    await writeOutput(out, await renderReport(resultsOf(recalled, workload), { trials, selector }));
    note(`Wrote ${out}, for ${describe(trials[0])}.`);
  });

/** Times of different devices or timing modes do not compare, so a report shows one of each. */
function trialsOfOneDevice(stored: readonly Trial[], flags: Flags): [Trial, ...Trial[]] {
  const wanted = flags.device?.toLowerCase() ?? "";
  const latest = stored.findLast((trial) => describe(trial).toLowerCase().includes(wanted));
  const devices = new Map(stored.map((trial) => [deviceKey(trial.device), describe(trial)]));
  const list = [...devices.values()].map((device) => `\n  ${device}`).join("");
  if (stored.length === 0) throw new UsageError(`${flags.store} holds no trials`);
  if (!latest) throw new UsageError(`no device matches "${flags.device}"; the store has:${list}`);
  if (devices.size > 1 && !wanted) note(`--device chooses among:${list}`);
  const own = stored.filter(
    ({ device, cache, between }) =>
      sameDevice(device, latest.device) && cache === latest.cache && !between === !latest.between,
  );
  return own as [Trial, ...Trial[]];
}

function describe({ device: { backend, name, driver } }: Trial): string {
  return [`${backend}: ${name}`, driver].filter(Boolean).join(", ");
}

/** The one beside the store counts only if it was tuned on this device. */
async function selectorFor({ device }: Trial, flags: Flags): Promise<Selector | undefined> {
  if (flags.selector !== undefined) return readSelector(flags.selector);
  const path = join(dirname(flags.store), "selector.json");
  const beside = existsSync(path) ? await readSelector(path) : undefined;
  const fits = beside?.devices.some(
    (of) => of.name === device.name && of.backend === device.backend,
  );
  return fits ? beside : undefined;
}
