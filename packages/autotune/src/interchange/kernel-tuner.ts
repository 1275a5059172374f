// Kernel Tuner's cache file: a header, then `cache`, which has an entry for each configuration.
import * as z from "zod";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { configurationFrom, conform } from "./json.js";
import { checkCount, maxParameters, maxRows, maxTime } from "./limits.js";
import { type Contents, measured, type RecordedOutcome } from "./recording.js";

const extent = z.union([z.number(), z.string()]);

const fileSchema = z.object({
  device_name: z.string().nullish(),
  kernel_name: z.string().nullish(),
  problem_size: z.union([extent, z.array(extent).max(16)]).nullish(),
  tune_params_keys: z.array(z.string()).max(maxParameters),
  objective: z.unknown().optional(),
  cache: z.record(z.string(), z.unknown()),
});

const entrySchema = z.looseObject({
  time: z
    .union([z.number().nonnegative(), z.string()], "expected a time in milliseconds")
    .nullish(),
  times: z.array(z.number().nonnegative().max(maxTime)).nullish(),
  timestamp: z.string().optional(),
});

const failures = new Map<unknown, Exclude<RecordedOutcome["status"], "measured">>([
  ["InvalidConfig", "not-run"],
  ["CompilationFailedConfig", "compile-failed"],
  ["RuntimeFailedConfig", "launch-failed"],
  ["ErrorConfig", "launch-failed"],
]);

/**
 * Kernel Tuner appends a line for each entry and writes the closing braces when it finishes, so a
 * run that is still going, or was killed, leaves a comma or half a line. This gives the text closed.
 */
export function closedCache(text: string): string | undefined {
  if (!/"tune_params_keys"/.test(text)) return undefined;
  const trimmed = text.trimEnd();
  const whole = trimmed.endsWith("},")
    ? trimmed
    : trimmed.slice(0, trimmed.lastIndexOf("\n")).trimEnd();
  return whole.endsWith("},") ? `${whole.slice(0, -1)}}}` : undefined;
}

export function readKernelTunerCache(json: unknown): Contents {
  const file = conform(fileSchema, json);
  const entries = Object.entries(file.cache);
  checkCount(entries.length, maxRows, "entries");
  const rows = entries.map(([key, value]) =>
    at(`entry ${quoted(key)}`, () => {
      const entry = conform(entrySchema, value);
      const configuration = configurationFrom(entry, file.tune_params_keys);
      return {
        configuration,
        outcome: outcomeOf(entry, file.objective),
        timestamp: entry.timestamp,
      };
    }),
  );
  return {
    device: file.device_name || undefined,
    kernel: file.kernel_name || undefined,
    problemSize: [file.problem_size ?? []].flat(),
    rows,
  };
}

function outcomeOf(entry: z.infer<typeof entrySchema>, objective: unknown): RecordedOutcome {
  const { time, times } = entry;
  // A failure's name takes the place of the objective, which need not be the time.
  for (const mark of [entry.__error__, typeof objective === "string" && entry[objective], time]) {
    const status = failures.get(mark);
    if (status) return { status, reason: String(mark) };
  }
  if (time === undefined || typeof time === "string") {
    throw new InterchangeError(
      `time is ${time === undefined ? "absent" : quoted(time)}; expected milliseconds or a failure's name`,
    );
  }
  if (time === null || time > maxTime)
    return { status: "launch-failed", reason: "no time was recorded" };
  return measured(time, times ?? undefined, 1000);
}
