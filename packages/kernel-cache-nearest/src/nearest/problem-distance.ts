import {
  builtInSchemas,
  type Field,
  type Problem,
  type SchemaRegistry,
} from "@kernelpick/problem-key";
import { type Distance, type Position, positionalDistance } from "./distance.js";

/** What doubling a field costs, and what each factor of two in its alignment costs. */
interface Weights {
  readonly scale: number;
  readonly alignment: number;
}

const size: Weights = { scale: 1, alignment: 0.1 };

function weightsOf(field: Field | undefined): Weights {
  if (!field) return size;
  // A scalar that is 0 by default switches a term on, which changes the work.
  if (field.role === "scalar") return { scale: field.default === 0 ? 0.25 : 0.01, alignment: 0 };
  const alignment = field.outer ? 0 : size.alignment;
  if (field.role !== "stride") return { scale: size.scale, alignment };
  // Tight strides follow the sizes, which must not be counted twice.
  return { scale: field.outer ? 0.01 : 0.1, alignment };
}

/** log2 from 1 upwards, continued through 0 so that empty and negative values have a place. */
function magnitude(value: number): number {
  const absolute = Math.abs(value);
  return Math.sign(value) * (absolute < 1 ? absolute : 1 + Math.log2(absolute));
}

/** How many of 2, 4 and 8 divide a value. No vector load needs more. */
function alignment(value: number): number {
  return Number(value % 2 === 0) + Number(value % 4 === 0) + Number(value % 8 === 0);
}

function locate(problem: Problem, schemas: SchemaRegistry): Position {
  if (typeof problem?.op !== "string")
    throw new TypeError(
      `${JSON.stringify(problem)} is no problem; parseProblem makes one from text`,
    );
  const { fields, isOpen } = schemas.of(problem);
  let kind = problem.op;
  const labels: string[] = [];
  const coordinates: number[] = [];
  for (const field of Object.keys(problem).sort()) {
    const value = problem[field];
    kind += `,${field}:${typeof value}`;
    if (typeof value === "number") {
      const weights = weightsOf(isOpen ? undefined : fields[field]);
      coordinates.push(weights.scale * magnitude(value));
      if (weights.alignment > 0) coordinates.push(weights.alignment * alignment(value));
    } else {
      labels.push(String(value));
    }
  }
  return { kind, labels, coordinates };
}

/**
 * {@link problemDistance}, with the roles of fields read from some other schemas.
 *
 * @param schemas - The registry that says what each operation's fields mean.
 * @example
 * ```js
 * import { problemDistanceFor } from "@kernelpick/kernel-cache-nearest";
 * import { builtInSchemas, defineSchema } from "@kernelpick/problem-key";
 *
 * const blur = defineSchema({ op: "blur", fields: { width: { role: "parallel" } } });
 * const distance = problemDistanceFor(builtInSchemas.with([blur]));
 * console.log(distance(blur.make({ width: 512 }), blur.make({ width: 1024 }))); // → 1
 * ```
 */
export function problemDistanceFor(schemas: SchemaRegistry): Distance<Problem> {
  return positionalDistance((problem) => locate(problem, schemas));
}

/**
 * The default distance, for problems of any operation. Doubling a size costs 1, each factor of two
 * in its alignment (up to 8) 0.1, and another type, layout or flag 2. Problems of different
 * operations, or with different fields, are infinitely far apart. It knows no device, so keep a
 * cache for each.
 */
export const problemDistance: Distance<Problem> = problemDistanceFor(builtInSchemas);
