import { type Predicate, parseExpression, parsePredicate } from "@kernelpick/predicates";
import { type Formula, type Property, parseProperty } from "@kernelpick/problem-key";
import * as z from "zod";
import type { Library } from "../library.js";
import type { Selector } from "../selector.js";

/** Makes another package's parser a check, so that each rule is written once. */
function checkedBy(parse: (value: never) => unknown): z.core.CheckFn<unknown> {
  return ({ value, issues }) => {
    try {
      parse(value as never);
    } catch (error) {
      if (!(error instanceof Error && "badInput" in error)) throw error;
      issues.push({ code: "custom", message: error.message, input: value });
    }
  };
}

const position = z.int().nonnegative();
const value = z.union([z.number(), z.string(), z.boolean()]);

const predicate = z.looseObject({ kind: z.string() }).check(checkedBy(parsePredicate)).meta({
  id: "predicate",
  description: "A condition on the problem's fields and `device`, as in @kernelpick/predicates.",
}) as z.ZodType<Predicate>;

const feature = z
  .union([z.string(), z.looseObject({ kind: z.string() })])
  .check(
    checkedBy((given: unknown) =>
      typeof given === "string" ? parseExpression(given) : parseProperty(given),
    ),
  )
  .meta({
    id: "feature",
    description: "An expression such as `m * n`, or a property of @kernelpick/problem-key.",
  }) as z.ZodType<string | Property>;

const split = z
  .strictObject({ feature: position, threshold: z.number(), atMost: z.int(), above: z.int() })
  .meta({
    id: "split",
    description: "Compares in float32. A child c ≥ 0 is a later split, and c < 0 is leaf −1 − c.",
  });

const features = z.array(feature);
const splits = z.array(split);

const correction = z.tuple([position, z.number().positive()]);

const library: z.ZodType<Library> = z
  .lazy(() =>
    z.discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("single"), kernel: position }),
      z.strictObject({
        kind: z.literal("rows"),
        rows: z.array(
          z.strictObject({
            label: z.string().optional(),
            exported: z.boolean().optional(),
            predicate,
            library,
          }),
        ),
      }),
      z.strictObject({
        kind: z.literal("map"),
        feature,
        entries: z.array(z.strictObject({ value, library })),
      }),
      z.strictObject({
        kind: z.literal("table"),
        features: features.min(1),
        match: z.enum(["exact", "euclidean", "manhattan", "ratio"]),
        limit: z.int().positive().optional(),
        rows: z.array(
          z.strictObject({ key: z.array(value), library, speed: z.number().optional() }),
        ),
      }),
      z.strictObject({
        kind: z.literal("forest"),
        features,
        trees: z.array(z.strictObject({ splits, library })),
        fallback: library.optional(),
      }),
      z.strictObject({
        kind: z.literal("tree"),
        features,
        splits,
        leaves: z.array(z.array(position)),
        corrections: z.strictObject({ splits, leaves: z.array(z.array(correction)) }).optional(),
      }),
      z.strictObject({ kind: z.literal("fallback"), kernels: z.array(position) }),
      z.strictObject({ kind: z.literal("planner") }),
    ]),
  )
  .meta({ id: "library", description: "Offers kernels, named by their position in `kernels`." });

const device = z.looseObject({
  name: z.string(),
  backend: z.string().optional(),
  vendor: z.string().optional(),
  architecture: z.string().optional(),
  computeUnits: z.number().optional(),
});

const column = z.strictObject({
  name: z.string(),
  field: z.string(),
  type: z.enum(["number", "string"]),
});

const fieldName = z.string().regex(/^(?!(op|device)$)[A-Za-z]\w*$/);

const formula: z.ZodType<Formula> = z
  .lazy(() =>
    z.union([
      z.number(),
      z.boolean(),
      fieldName,
      z.tuple([z.literal("word"), z.string()]),
      z.tuple([z.enum(["*", "+", "//", "max"]), formula, formula], formula),
      z.tuple([z.literal("if"), fieldName, value, formula, formula]),
    ]),
  )
  .meta({ id: "formula", description: "A default that follows from other fields." });

const field = z.strictObject({
  role: z.enum(["parallel", "reduced", "stride", "type", "flag", "setting", "scalar", "text"]),
  default: value.optional(),
  derived: formula.optional(),
  values: z.array(z.string()).optional(),
  aliases: z.record(z.string(), z.string()).optional(),
  least: z.number().optional(),
  outer: z.boolean().optional(),
  perCall: z.boolean().optional(),
  optional: z.boolean().optional(),
  basic: z.boolean().optional(),
});

const declaration = z.union([z.literal("built-in"), z.record(fieldName, field)]);

const twin = z.strictObject({
  name: z.string(),
  family: z.string().optional(),
  variant: z.string().optional(),
  parameters: z.record(z.string(), value).optional(),
  predicate,
  vendor: z.boolean().optional(),
  follows: z.record(z.string(), z.array(value)).optional(),
});

const kernel = twin.extend({ twins: z.array(twin).optional() });

export const selectorSchema: z.ZodType<Selector> = z
  .strictObject({
    format: z.literal("kernelpick-selector"),
    version: z.literal(1),
    devices: z.array(device),
    columns: z.array(column).optional(),
    schemas: z.record(z.string(), declaration).optional(),
    tuningSeconds: z.number().nonnegative().optional(),
    partial: z.boolean().optional(),
    cache: z.enum(["cold", "warm"]).optional(),
    leeways: z.record(z.string(), z.number().positive()).optional(),
    between: z.boolean().optional(),
    kernels: z.array(kernel),
    library,
  })
  .meta({ title: "kernelpick selector, version 1" });

/**
 * The JSON Schema of a selector file. It states the file's shape; loading also checks its sense.
 *
 * @example
 * ```js
 * import { writeFile } from "node:fs/promises";
 * import { selectorJsonSchema } from "@kernelpick/selector";
 *
 * await writeFile("selector.schema.json", JSON.stringify(selectorJsonSchema()));
 * ```
 */
export function selectorJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(selectorSchema);
}
