import {
  evaluateList,
  parseExpression,
  type SpaceDefinition,
  type Value,
} from "@kernelpick/predicates";
import * as z from "zod";
import { at, InterchangeError, quoted } from "./interchange-error.js";
import { conform, parseJson } from "./json.js";
import { checkCount, maxParameters } from "./limits.js";
import { textOf } from "./text.js";

const maxValues = 1_000_000;

const parameterSchema = z.object({
  Name: z.string(),
  Type: z.enum(["int", "uint", "float", "bool", "string"]),
  Values: z.union(
    [z.string(), z.array(z.union([z.number(), z.string(), z.boolean()]))],
    "expected a Python list, as text",
  ),
});

const fileSchema = z.object({
  ConfigurationSpace: z.object({
    TuningParameters: z.array(parameterSchema).max(maxParameters),
    Conditions: z
      .array(z.object({ Expression: z.string() }))
      .max(1000)
      .optional(),
  }),
});

const isOfType: Record<z.infer<typeof parameterSchema>["Type"], (value: Value) => boolean> = {
  int: Number.isInteger,
  uint: (value) => Number.isInteger(value) && Number(value) >= 0,
  float: Number.isFinite,
  bool: (value) => typeof value === "boolean" || value === 0 || value === 1,
  string: (value) => typeof value === "string",
};

/**
 * Reads the parameters and conditions of a T1 problem description, gzipped or not, for
 * `buildSpace`.
 *
 * @param bytes - The whole file.
 * @param source - What messages call the file.
 * @throws {@link InterchangeError} naming the place and the value at fault.
 * @example
 * ```js
 * import { readT1Space } from "@kernelpick/autotune/interchange";
 * import { buildSpace } from "@kernelpick/predicates";
 *
 * const ConfigurationSpace = {
 *   TuningParameters: [{ Name: "tile", Type: "int", Values: "[16, 32, 64]" }],
 *   Conditions: [{ Expression: "tile > 16", Parameters: ["tile"] }],
 * };
 * const file = new TextEncoder().encode(JSON.stringify({ ConfigurationSpace }));
 * console.log(buildSpace(readT1Space(file, "t1.json")).size); // → 2
 * ```
 */
export function readT1Space(bytes: Uint8Array, source: string): SpaceDefinition {
  return at(source, () => {
    const { TuningParameters, Conditions = [] } = conform(
      fileSchema,
      parseJson(textOf(bytes)),
    ).ConfigurationSpace;
    const parameters = new Map<string, Value[]>();
    let valueCount = 0;
    for (const parameter of TuningParameters) {
      const name = quoted(parameter.Name);
      if (parameters.has(parameter.Name))
        throw new InterchangeError(`it has two parameters named ${name}`);
      const values = at(`parameter ${name}`, () => valuesOf(parameter));
      valueCount += values.length;
      checkCount(valueCount, maxValues, "values");
      parameters.set(parameter.Name, values);
    }
    const constraints = Conditions.map(({ Expression }) => Expression);
    for (const [index, constraint] of constraints.entries())
      at(`Conditions.${index}`, () => parseExpression(constraint));
    return { parameters: Object.fromEntries(parameters), constraints };
  });
}

function valuesOf({ Type, Values }: z.infer<typeof parameterSchema>): Value[] {
  const values = typeof Values === "string" ? evaluateList(Values) : Values;
  const stray = values.find((value) => !isOfType[Type](value));
  if (stray !== undefined)
    throw new InterchangeError(`${quoted(String(stray))} is not of its type, ${Type}`);
  return values;
}
