import * as z from "zod";
import { StoreError } from "./store/trial-store.js";
import type { Trial } from "./trial.js";

/** Text that stores look trials up by, and that every one of them therefore has to keep intact. */
const key = z.string().regex(/^[^\0\p{Surrogate}]+$/u, "expected text that is not empty or binary");

const trialSchema: z.ZodType<Trial> = z.object({
  id: key,
  at: z.iso.datetime({ offset: true, error: "expected a time such as 2026-01-31T09:30:00Z" }),
  device: z.object({
    backend: z.string(),
    name: z.string(),
    vendor: z.string(),
    architecture: z.string(),
    driver: z.string(),
    compiler: z.string(),
    details: z.record(z.string(), z.unknown()).optional(),
  }),
  problem: key,
  kernel: z.object({
    name: z.string(),
    family: key,
    variant: z.string(),
    parameters: z.record(z.string(), z.union([z.number(), z.string(), z.boolean()])),
  }),
  sourceHash: z.string(),
  checksHash: z.string().optional(),
  cache: z.enum(["cold", "warm"]),
  between: z.boolean().optional(),
  stage: z.enum(["search", "final"]),
  outcome: z.discriminatedUnion("status", [
    z.object({
      status: z.literal("measured"),
      samplesMicros: z.array(z.number().nonnegative()).min(1),
      relativeError: z.number().nonnegative().nullable(),
    }),
    z.object({
      status: z.enum([
        "compile-failed",
        "launch-failed",
        "wrong-result",
        "crashed",
        "timed-out",
        "out-of-memory",
        "device-lost",
      ]),
      reason: z.string(),
    }),
  ]),
  reference: z.object({ kernel: z.string(), micros: z.number().positive() }).optional(),
});

const maxDetailsDepth = 32;

function isNestedBeyond(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isNestedBeyond(inner, depth - 1));
}

/**
 * Checks that a value is a trial, or throws a {@link StoreError} that names the field.
 *
 * @param value - Parsed JSON, such as a trial that came over a network.
 * @example
 * ```js
 * import { parseTrial } from "@kernelpick/kernel-cache-nearest";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const sent = JSON.stringify((await store.find())[0]);
 * console.log(parseTrial(JSON.parse(sent)).kernel.family); // → gemm
 * await store.close();
 * ```
 */
export function parseTrial(value: unknown): Trial {
  const { data, error } = trialSchema.safeParse(value);
  if (error) {
    const [first] = error.issues.map(
      ({ path, message }) => `${path.join(".") || "it"}: ${message}`,
    );
    throw new StoreError(`not a trial (${first})`);
  }
  if (isNestedBeyond(data.device.details, maxDetailsDepth)) {
    throw new StoreError(`not a trial (device.details: nested beyond ${maxDetailsDepth} levels)`);
  }
  return data;
}
