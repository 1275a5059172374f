import { type Benchmark, type BenchRow, bench } from "@kernelpick/autotune";
import type { Backend } from "@kernelpick/gpu-backend";
import type { Selector } from "@kernelpick/selector";
import { mergeCases } from "@kernelpick/workloads";
import { Command, Option } from "commander";
import { selectorIn } from "../arguments.js";
import { formatMicros, formatShare, formatSpeedup, plural } from "../figures.js";
import {
  backendOption,
  betweenOption,
  cacheOption,
  type DeviceFlags,
  openRunners,
} from "../open-runner.js";
import { printJson, printTable } from "../output.js";
import { readAssignment } from "../own-kernels.js";
import { progressBar } from "../progress.js";
import { type WorkloadFlags, workloadOptions } from "../read-workloads.js";
import { readSelector } from "../selector-files.js";
import { warnOfIgnoredBetween, warnOfUnsupported } from "../tune/warnings.js";

interface Flags extends WorkloadFlags, DeviceFlags {
  readonly selector: string;
  readonly against?: string;
  readonly json?: boolean;
}

const examples = `
With --backend auto, the back end is the one that the selector was tuned on.

Examples:
  kernelpick bench gemms.csv --selector kernelpick-out/selector.json --against cublas
  kernelpick bench new-shapes.csv --selector kernelpick-out/selector.json --against untuned`;

export const command: Command = workloadOptions(
  new Command("bench")
    .description("Verify and time the kernels that a selector picks, in turns with a peer.")
    .argument("<workload...>", "files, or problems such as gemm:m=512,n=64,k=256")
    .requiredOption("--selector <file>", "a selector, or tune's output folder", selectorIn)
    .addOption(
      new Option("--against <peer>", "a vendor's first choice, or the untuned kernels").choices([
        "cublas",
        "cufft",
        "untuned",
      ]),
    )
    .addOption(backendOption),
)
  .addOption(cacheOption)
  .addOption(betweenOption)
  .option("--json", "print one JSON document")
  .addHelpText("after", examples)
  .action(async (words: string[], flags: Flags): Promise<void> => {
    const selector = await readSelector(flags.selector);
    const backend = backendFor(selector, flags);
    const assignment = await readAssignment(words, { ...flags, backend });
    const { workload, families } = assignment;
    const problems = mergeCases(workload).entries.map(({ problem }) => problem);
    const [runner] = await openRunners({ backend }, assignment);
    const bar = progressBar(problems.length, "{bar} {value} of {total} problems", {});
    const options = {
      ...flags,
      problems,
      families,
      selector,
      runner,
      onRow: () => bar.increment(),
    };
    const benchmark = await bench(options).finally(() => {
      bar.stop();
      runner.close();
    });

    warnOfIgnoredBetween(flags, benchmark);
    warnOfUnsupported(benchmark.unsupported);
    if (flags.against && !benchmark.peer) {
      throw new Error(`${flags.against} does not load, or takes none of these problems`);
    }
    const { tuningSeconds = null } = selector;
    const summary = { device: runner.device, cache: flags.cache, tuningSeconds };
    if (flags.json) printJson({ ...summary, speedup: speedupOf(benchmark.rows), ...benchmark });
    else printBenchmark(benchmark);
    const failed = benchmark.rows.filter(({ failure }) => failure);
    if (failed.length > 0) {
      throw new Error(
        `${plural(failed.length, "kernel")} failed; on ${failed[0]?.key}, ${failed[0]?.failure}`,
      );
    }
  });

function backendFor({ devices }: Selector, { backend, against }: Flags): Flags["backend"] {
  if (backend !== "auto") return backend;
  const tunedOn = new Set(devices.map((device) => device.backend as Backend | undefined));
  return against && against !== "untuned"
    ? "cuda"
    : (tunedOn.size === 1 && [...tunedOn][0]) || "auto";
}

/** The peer's time over ours: the geometric mean and the worst case. */
function speedupOf(rows: readonly BenchRow[]): { geomean: number; least: number } | null {
  const ratios = rows.flatMap(({ micros, peerMicros }) =>
    micros && peerMicros ? [peerMicros / micros] : [],
  );
  if (ratios.length === 0) return null;
  const logarithms = ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0);
  return { geomean: Math.exp(logarithms / ratios.length), least: Math.min(...ratios) };
}

function printBenchmark({ peer, rows }: Benchmark): void {
  const figures = ["µs", "of floor", ...(peer ? ["peer µs", "vs peer"] : []), "error"];
  printTable(
    ["problem", ...figures.map((right) => ({ right })), "via", "kernel"],
    rows.map(({ key, micros, floorMicros, peerMicros, relativeError, via, kernel }) => [
      key,
      formatMicros(micros),
      formatShare(floorMicros, micros),
      ...(peer ? [formatMicros(peerMicros), formatSpeedup(peerMicros, micros)] : []),
      relativeError?.toExponential(1) ?? "failed",
      via,
      kernel,
    ]),
  );
  const speedup = speedupOf(rows);
  if (!speedup) return;
  const [mean, least] = [formatSpeedup(speedup.geomean, 1), formatSpeedup(speedup.least, 1)];
  process.stdout.write(`\nAgainst ${peer}: geometric mean ${mean}, worst ${least}\n`);
}
