import { createHash } from "node:crypto";
import type { DeviceIdentity, Trial } from "@kernelpick/kernel-cache-nearest";
import { kernelName } from "@kernelpick/kernels";
import { fieldNames, formatProblem, makeProblem, type Problem } from "@kernelpick/problem-key";
import { at } from "./interchange-error.js";
import type { Recording } from "./recording.js";

/** What a file may leave unsaid. */
export interface ImportOptions {
  /** The name of the device that was timed, in place of the file's. */
  readonly device?: string;
  /** The problem that was timed, in place of one made from the file's kernel name and sizes. */
  readonly problem?: Problem;
}

/**
 * A recording's rows as trials, but for those that never ran. Ids come from the content, so
 * importing
 * twice adds nothing. The back end is `imported`, so they are never mistaken for verified results.
 *
 * @param recording - The timings, from {@link readRecording}.
 * @param options - The device and the problem that they were taken on, if the file does not say.
 * @example
 * ```js
 * import { readRecording, recordedTrials } from "@kernelpick/autotune/interchange";
 * import { parseProblem } from "@kernelpick/problem-key";
 *
 * const table = new TextEncoder().encode("tile,time_ms\n16,0.9\n32,0.4\n");
 * const problem = parseProblem("stencil:n=4096");
 * const trials = recordedTrials(readRecording(table, "timings.csv"), { device: "A100", problem });
 * console.log(trials.length, trials[0].device.backend); // → 2 imported
 * ```
 */
export function recordedTrials(recording: Recording, options: ImportOptions = {}): Trial[] {
  // Two nameless files must not pass for one device. The first row stays the same as a file grows.
  const tag = digest(recording.rows[0]).slice(0, 8);
  const name = options.device ?? recording.device ?? `unnamed device ${tag}`;
  const device: DeviceIdentity = {
    backend: "imported",
    name,
    vendor: "",
    architecture: "",
    driver: "",
    compiler: "",
  };
  const problem = options.problem ?? at(recording.source, () => problemOf(recording, tag));
  const key = formatProblem(problem);

  return recording.rows.flatMap(({ configuration, outcome, timestamp }): Trial[] => {
    if (outcome.status === "not-run") return [];
    const choice = { variant: "imported", parameters: configuration };
    const trial: Omit<Trial, "id"> = {
      at: instantOf(timestamp),
      device,
      problem: key,
      kernel: { name: kernelName(problem.op, choice), family: problem.op, ...choice },
      sourceHash: "imported",
      // These tuners launch a kernel again and again on the same buffers.
      cache: "warm",
      stage: "search",
      outcome:
        outcome.status === "measured"
          ? { status: "measured", samplesMicros: outcome.samplesMicros, relativeError: null }
          : { status: outcome.status, reason: outcome.reason },
    };
    return [{ id: digest(trial).slice(0, 32), ...trial }];
  });
}

/** Such as `convolution_kernel:x=4096,y=4096`. */
function problemOf({ kernel, problemSize = [] }: Recording, tag: string): Problem {
  const word = (text: string): string => text.replace(/\W+/g, "_") || "_";
  const name = word(kernel ?? `kernel_${tag}`);
  // Another tuner's kernel named `gemm` has none of our GEMM's fields.
  const op = /^[a-z]/i.test(name) && !fieldNames(name) ? name : `imported_${name}`;
  const fields = problemSize.map((size, axis) => [
    "xyz"[axis] ?? `size${axis}`,
    typeof size === "string" ? word(size) : size,
  ]);
  return makeProblem(op, Object.fromEntries(fields));
}

/** A time without a zone counts as UTC, so that ids do not depend on where a file is imported. */
function instantOf(timestamp = ""): string {
  const [, day, time, zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?) ?(Z|[-+]\d\d:\d\d)?/.exec(timestamp) ?? [];
  const instant = new Date(`${day}T${time}${zone}`);
  const year = instant.getUTCFullYear();
  return (year >= 1970 && year <= 9999 ? instant : new Date(0)).toISOString();
}

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}
