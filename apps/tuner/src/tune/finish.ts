import { existsSync } from "node:fs";
import { join } from "node:path";
import { formatSelector, mergeSelectors, type Selector } from "@kernelpick/selector";
import { commandLine } from "../command-line.js";
import { note, printJson, warn, writeOutput } from "../output.js";
import type { Assignment } from "../own-kernels.js";
import { readSelector } from "../selector-files.js";
import { kernelLabels, printBestConfigurations } from "./configurations.js";
import { printResults } from "./print-results.js";
import { type ModelTime, printModelTimes } from "./time-model.js";
import type { DeviceTuning } from "./tune-pools.js";
import { warnOfFailures, warnOfIgnoredBetween, warnOfUnsupported } from "./warnings.js";

interface Flags {
  readonly out: string;
  readonly json?: boolean;
  readonly between?: boolean;
  /** Times the workload's model, if it is one, with the selector that has been written. */
  timeWith?(selectorPath: string): Promise<ModelTime[] | undefined>;
}

/** Writes the selector and a report for each kind of device, and prints the results. */
export async function finish(
  tunings: readonly DeviceTuning[],
  selector: Selector | null,
  assignment: Assignment,
  flags: Flags,
): Promise<void> {
  const { out, json } = flags;
  const { qualifiersOf, renderReport, resultsOf } = await import("@kernelpick/report");
  const tuningSeconds = Number(process.uptime().toFixed(1));
  const devices = tunings.map(({ tuning: { selector: own, ...tuning }, trials }, index) => ({
    results: resultsOf(tuning, assignment.workload, tuningSeconds),
    tuned: tunings[index] as DeviceTuning,
    evidence: own && { trials, selector: own },
    reportPath: join(out, index === 0 ? "report.html" : `report-${index + 1}.html`),
  }));
  const all = devices.map(({ results }) => results);
  const selectorPath = join(out, "selector.json");
  if (selector) {
    const partial = all.some((results) => results.partial);
    const mode = { cache: all[0]?.cache, between: all.some(({ between }) => between) || undefined };
    await writeOutput(
      selectorPath,
      formatSelector({
        ...(await withEarlierAnswers(selector, selectorPath)),
        tuningSeconds,
        partial,
        ...mode,
      }),
    );
  }
  for (const { results, tuned, evidence, reportPath } of devices) {
    warnOfIgnoredBetween(flags, results);
    warnOfUnsupported(results.unsupported);
    warnOfFailures(results.failures);
    if (evidence) await writeOutput(reportPath, await renderReport(results, evidence));
    if (json) for (const caveat of qualifiersOf(results).caveats) warn(caveat);
    if (json || results.problems.length === 0) continue;
    if (devices.length > 1)
      process.stdout.write(`\n${results.device.backend}: ${results.device.name}\n`);
    printResults(results, qualifiersOf(results), kernelLabels(tuned.trials, assignment));
    printBestConfigurations(tuned, assignment);
  }
  const model = selector ? await flags.timeWith?.(selectorPath) : undefined;
  if (json) printJson({ ...all[0], model, otherDevices: all.slice(1) });
  else printModelTimes(model ?? []);

  const [example] = all
    .flatMap(({ problems }) => problems)
    .sort((one, other) => one.key.length - other.key.length);
  if (!example) throw new Error("the device can run none of the problems");
  if (!selector) {
    if (existsSync(selectorPath))
      warn(`${selectorPath} is an earlier run's, and may name kernels that now fail`);
    throw new Error("no kernel passed verification");
  }
  const reports = devices.filter(({ evidence }) => evidence).map(({ reportPath }) => reportPath);
  note(`\nWrote ${selectorPath} and ${reports.join(", ")}.${json ? "" : " Next, try:"}`);
  if (!json) note(`  ${commandLine("select", selectorPath, example.key, "--explain")}`);
  const { loss } = tunings.find((tuning) => tuning.loss) ?? {};
  if (loss) throw new Error(`the run ended early: ${loss.message}`);
}

/** What was tuned into the folder before, for other operations or back ends, goes on being answered. */
async function withEarlierAnswers(selector: Selector, path: string): Promise<Selector> {
  if (!existsSync(path)) return selector;
  try {
    return mergeSelectors(selector, await readSelector(path));
  } catch (error) {
    warn(`replacing the earlier selector: ${(error as Error).message}`);
    return selector;
  }
}
