/** Ends the tuning of a model with the whole model's time, untuned and tuned. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { typicalDims } from "@kernelpick/workloads";
import { formatMicros, formatSpeedup } from "../figures.js";
import { note, printTable } from "../output.js";
import { dimsOf, type WorkloadFlags } from "../read-workloads.js";

/** The median time of a run at one set of sizes. */
export interface ModelTime {
  readonly dims: Readonly<Record<string, number | string>>;
  readonly untunedMicros: number;
  readonly micros: number;
}

interface Flags extends WorkloadFlags {
  readonly budget: number;
  readonly queue?: string;
}

const timing = { mostSeconds: 10, greatestShare: 0.2, leastSeconds: 3 };

/** The workload's model, if it is one whose very calls are tuned, on this machine. */
export function modelToTime(words: readonly string[], flags: Flags): string | undefined {
  const [path = "", ...others] = words;
  const isAltered = flags.unfused || flags.set || flags.values || flags.queue;
  return /\.onnx$/i.test(path) && others.length === 0 && !isAltered ? path : undefined;
}

/** The part of a budget that is kept for timing the model. */
export function timingSeconds(budget: number): number {
  return Math.min(timing.mostSeconds, timing.greatestShare * budget);
}

/** `kernelpick run` does it in a child process, which can be ended when the budget is spent. */
export async function timeModel(
  path: string,
  { selector, backend }: { selector: string; backend: string },
  flags: Flags,
  command: string = process.argv[1] ?? "",
): Promise<ModelTime[]> {
  const deadline = Math.max(flags.budget, process.uptime() + timing.leastSeconds);
  const times: ModelTime[] = [];
  for (const dims of typicalDims(dimsOf(flags), flags.case ?? [])) {
    const bindings = Object.entries(dims).map(([name, value]) => `--dim=\`${name}\`=${value}`);
    const racing = ["--selector", selector, "--against", "untuned", "--zero-weights"];
    const words = ["run", path, "--backend", backend, ...bindings, ...racing, "--json"];
    const timeout = Math.max(1, Math.round(1000 * (deadline - process.uptime())));
    try {
      const { stdout } = await promisify(execFile)(process.execPath, [command, ...words], {
        timeout,
        killSignal: "SIGKILL",
      });
      const { untunedMicros, micros } = JSON.parse(stdout) as ModelTime;
      times.push({ dims, untunedMicros, micros });
    } catch (error) {
      const { killed, stderr = "" } = error as { killed?: boolean; stderr?: string };
      const reason = killed ? "the budget is spent" : stderr.trim().split("\n").at(-1);
      const untimed = times.length > 0 ? "in its other cases " : "";
      note(`The whole model was not timed ${untimed}(${reason}).`);
      note(`\`kernelpick run\` does it, with ${racing.join(" ")}`);
      break;
    }
  }
  return times;
}

export function printModelTimes(times: readonly ModelTime[]): void {
  if (times.length === 0) return;
  process.stdout.write("\n");
  printTable(
    ["the whole model", { right: "untuned ms" }, { right: "tuned ms" }, { right: "gain" }],
    times.map(({ dims, untunedMicros, micros }) => [
      Object.entries(dims)
        .flatMap(([name, value]) => (typeof value === "number" ? `${name}=${value}` : []))
        .join(","),
      formatMicros(untunedMicros / 1000),
      formatMicros(micros / 1000),
      formatSpeedup(untunedMicros, micros),
    ]),
  );
}
