// T4, the results format that several autotuners share.
import * as z from "zod";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { configurationFrom, conform } from "./json.js";
import { checkCount, maxParameters, maxRows, maxTime } from "./limits.js";
import { type Contents, measured, type RecordedOutcome } from "./recording.js";

const fileSchema = z.object({
  schema_version: z.string().regex(/^1\./, "only version 1 of T4 is known").optional(),
  metadata: z.object({ timeunit: z.string().optional() }).optional(),
  results: z.array(z.unknown()).max(maxRows),
});

const duration = z.number().nonnegative().max(maxTime);

const resultSchema = z.object({
  timestamp: z.string().optional(),
  configuration: z.record(z.string(), z.unknown()),
  times: z.object({ runtimes: z.array(duration).nullish() }),
  invalidity: z.enum(["correct", "timeout", "compile", "runtime", "correctness", "constraints"]),
  correctness: z.number(),
  measurements: z
    .array(
      z.object({ name: z.string().optional(), value: z.unknown(), unit: z.string().optional() }),
    )
    .optional(),
});

const failures = {
  timeout: "timed-out",
  compile: "compile-failed",
  runtime: "launch-failed",
  correctness: "wrong-result",
  constraints: "not-run",
} as const;

/** Kernel Tuner spells milliseconds with one l. */
const units: readonly (readonly [RegExp, number])[] = [
  [/^(ns|nanoseconds?)$/i, 0.001],
  [/^([uµμ]s|microseconds?)$/i, 1],
  [/^(ms|mill?iseconds?)$/i, 1000],
  [/^(s|seconds?)$/i, 1e6],
];

export function readT4Results(json: unknown): Contents {
  const { metadata, results } = conform(fileSchema, json);
  const microsPerUnit = microsIn(metadata?.timeunit || "ms");
  let names: string[] | undefined;
  const rows = results.map((value, index) =>
    at(`results.${index}`, () => {
      const result = conform(resultSchema, value);
      const own = Object.keys(result.configuration);
      checkCount(own.length, maxParameters, "parameters");
      names ??= own;
      if (own.length > names.length)
        throw new InterchangeError("it has more parameters than the first result");
      const configuration = configurationFrom(result.configuration, names);
      return {
        configuration,
        outcome: outcomeOf(result, microsPerUnit),
        timestamp: result.timestamp,
      };
    }),
  );
  return { rows };
}

function outcomeOf(result: z.infer<typeof resultSchema>, microsPerUnit: number): RecordedOutcome {
  const { invalidity, correctness, measurements, times } = result;
  if (invalidity !== "correct")
    return { status: failures[invalidity], reason: `invalidity: ${invalidity}` };
  if (correctness === 0) return { status: "wrong-result", reason: "correctness: 0" };
  const runtimes = times.runtimes ?? [];
  const stated = measurements?.find(({ name }) => name?.toLowerCase() === "time");
  if (stated) {
    const time = at("the measurement of time", () => conform(duration, stated.value));
    return measured(
      stated.unit ? time * (microsIn(stated.unit) / microsPerUnit) : time,
      runtimes,
      microsPerUnit,
    );
  }
  if (runtimes.length === 0)
    throw new InterchangeError('it has neither runtimes nor a measurement named "time"');
  return measured(
    runtimes.reduce((sum, time) => sum + time) / runtimes.length,
    runtimes,
    microsPerUnit,
  );
}

function microsIn(unit: string): number {
  const micros = units.find(([spelling]) => spelling.test(unit))?.[1];
  if (micros === undefined)
    throw new InterchangeError(`the unit of time is ${quoted(unit)}; expected s, ms, us or ns`);
  return micros;
}
