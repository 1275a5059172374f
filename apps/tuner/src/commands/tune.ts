import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type StrategyName, strategyNames } from "@kernelpick/autotune";
import type { TrialStore } from "@kernelpick/kernel-cache-nearest";
import { refusalOf } from "@kernelpick/kernels";
import { mergeCases } from "@kernelpick/workloads";
import { Command, Option } from "commander";
import { positiveInteger, seconds, wholeNumber } from "../arguments.js";
import type { DevicePools } from "../device-pool.js";
import {
  backendOption,
  betweenOption,
  cacheOption,
  type DeviceFlags,
  devicesOption,
  localPools,
  openRunners,
  wantedBackends,
} from "../open-runner.js";
import { withStore } from "../open-store.js";
import { type Assignment, readAssignment } from "../own-kernels.js";
import { type WorkloadFlags, workloadOptions } from "../read-workloads.js";
import { finish } from "../tune/finish.js";
import { follow } from "../tune/follow.js";
import { type ModelTime, modelToTime, timeModel, timingSeconds } from "../tune/time-model.js";
import { type DeviceTuning, selectorForAll, tunePools } from "../tune/tune-pools.js";
import { explainUnusedTrials, warnOfIgnoredVendor } from "../tune/warnings.js";
import { UsageError } from "../usage-error.js";

interface Flags extends WorkloadFlags, DeviceFlags {
  readonly budget: number;
  readonly out: string;
  readonly store?: string;
  readonly queue?: string;
  readonly vendor?: boolean;
  readonly deterministic?: boolean;
  readonly strategy: StrategyName;
  readonly maxKernels?: number;
  readonly seed: number;
  readonly json?: boolean;
}

/** What drawing the report takes, but never much of a short budget. */
const reporting = { seconds: 0.5, greatestShare: 0.2 };

const examples = `
A workload is an ONNX model, a CSV, a library's log, a problem's text, or a .mjs module with a
kernel of your own. Ctrl-C finishes early with the best so far, and running a command again goes
on from its store.

Examples:
  kernelpick tune gemms.csv --budget 4m
  kernelpick tune model.onnx --dim batch_size=1 --dim sequence_length=1..512
  kernelpick tune gemm:m=4096,n=1..2048,k=4096,type=f16 --backend cuda --vendor
  kernelpick tune softmax.tune.mjs`;

export const command: Command = workloadOptions(
  new Command("tune")
    .description("Find the fastest kernel for each problem, and learn a selector for all shapes.")
    .argument("<workload...>", "files, or problems such as gemm:m=512,n=64,k=256")
    .addOption(backendOption)
    .addOption(
      new Option("--budget <time>", "bounds the whole run").argParser(seconds).default(60, "60s"),
    )
    .option("--out <folder>", "where selector.json and report.html go", "kernelpick-out")
    .option("--store <file>", "the file of trials (default: store.db in the output folder)"),
)
  .addOption(cacheOption)
  .addOption(betweenOption)
  .addOption(devicesOption)
  .addOption(
    new Option("--queue <url>", "run the trials on the workers of a Redis server").conflicts(
      "devices",
    ),
  )
  .option("--vendor", "let cuBLASLt's and cuFFT's algorithms compete too")
  .addOption(
    new Option(
      "--deterministic",
      "admit only kernels that give the same bits on every run",
    ).conflicts("vendor"),
  )
  .addOption(
    new Option("--strategy <name>", "how to search").choices(strategyNames).default("default"),
  )
  .option(
    "--max-kernels <count>",
    "the most kernels that the selector's tree may use",
    positiveInteger,
  )
  .option("--seed <number>", "seeds the search", wholeNumber, 1)
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (words: string[], flags: Flags): Promise<void> => {
    const assignment = await readAssignment(words, flags);
    requireSomethingToTune(assignment);
    // An output folder that cannot be made should not cost a whole run.
    await mkdir(flags.out, { recursive: true }).catch((cause: Error) => {
      throw new UsageError(`cannot use --out ${flags.out}: ${cause.message}`, { cause });
    });
    const model = modelToTime(words, flags);
    const budget = flags.budget - (model ? timingSeconds(flags.budget) : 0);
    const { tunings, isInterrupted } = await withStore(
      storePathOf(flags),
      { create: true },
      (store) => tuneAssignment(assignment, store, { ...flags, budget }),
    );
    const selector = selectorForAll(tunings, { ...flags, families: assignment.families });
    const backend = tunings[0]?.tuning.device.backend;
    const timeWith = async (path: string): Promise<ModelTime[] | undefined> =>
      model && backend && !isInterrupted
        ? timeModel(model, { selector: path, backend }, flags)
        : undefined;
    await finish(tunings, selector, assignment, { ...flags, timeWith });
  });

function storePathOf({ store, out }: Flags): string {
  return store ?? join(out, "store.db");
}

function requireSomethingToTune({
  workload: { entries, skipped, schemas },
  families,
}: Assignment): void {
  if (entries.some(({ problem }) => !refusalOf(problem, families))) return;
  const reasons = [
    ...entries
      .slice(0, 3)
      .map(({ problem }) => `${schemas.format(problem)}: ${refusalOf(problem, families)}`),
    ...skipped.slice(0, 3).map(({ source, reason }) => `${source}: ${reason}`),
  ];
  throw new UsageError(["the workload has no problem that can be tuned", ...reasons].join("\n  "));
}

async function openPools(
  assignment: Assignment,
  store: TrialStore,
  flags: Flags,
): Promise<DevicePools> {
  if (flags.queue === undefined) return localPools(await openRunners(flags, assignment));
  const { openFleet } = await import("../queue/fleet.js");
  const backends = wantedBackends(flags, assignment);
  return openFleet({
    ...assignment,
    url: flags.queue,
    backends,
    store,
    storePath: storePathOf(flags),
  });
}

async function tuneAssignment(
  assignment: Assignment,
  store: TrialStore,
  flags: Flags,
): Promise<{ tunings: DeviceTuning[]; isInterrupted: boolean }> {
  const { workload, families } = assignment;
  // The charts' libraries are slow to load, so they do it while the worker starts.
  const [{ pools, close }] = await Promise.all([
    openPools(assignment, store, flags),
    import("@kernelpick/report"),
  ]);
  const reserved = Math.min(
    reporting.seconds * pools.length,
    reporting.greatestShare * flags.budget,
  );
  const following = follow(flags.budget);
  try {
    for (const { runners } of pools) {
      warnOfIgnoredVendor(flags, runners[0].device);
      await explainUnusedTrials(store, assignment, { ...flags, device: runners[0].device });
    }
    const tunings = await tunePools(pools, {
      ...flags,
      ...following,
      problems: mergeCases(workload).entries,
      ranges: workload.ranges,
      families,
      store,
      budgetSeconds: flags.budget - reserved - process.uptime(),
    });
    return { tunings, isInterrupted: following.signal?.aborted ?? false };
  } finally {
    following.stop();
    await close();
  }
}
