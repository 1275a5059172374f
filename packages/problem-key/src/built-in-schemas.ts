import { attentionSchema } from "./operations/attention.js";
import { convSchema } from "./operations/conv.js";
import { cumsumSchema } from "./operations/cumsum.js";
import { elementwiseSchema } from "./operations/elementwise.js";
import { gridSampleSchema } from "./operations/grid-sample.js";
import { normSchema } from "./operations/norm.js";
import { packSchema } from "./operations/pack.js";
import { padSchema } from "./operations/pad.js";
import { poolSchema } from "./operations/pool.js";
import { reduceSchema } from "./operations/reduce.js";
import { resizeSchema } from "./operations/resize.js";
import { scatterSchema } from "./operations/scatter.js";
import { softmaxSchema } from "./operations/softmax.js";
import { type SchemaOwner, SchemaRegistry, schemaOf } from "./registry.js";

/** The schemas of all built-in operations. */
export const builtInSchemas: SchemaRegistry = new SchemaRegistry([
  // One line for each operation besides the three that every registry has.
  attentionSchema,
  convSchema,
  cumsumSchema,
  elementwiseSchema,
  gridSampleSchema,
  normSchema,
  packSchema,
  padSchema,
  poolSchema,
  reduceSchema,
  resizeSchema,
  scatterSchema,
  softmaxSchema,
]);

/**
 * The built-in schemas, except that each of some families owns its name. The first of two does.
 *
 * @param families - Kernel families, or anything else with a name and sizes.
 * @example
 * ```js
 * import { schemasOf } from "@kernelpick/problem-key";
 *
 * const schemas = schemasOf([{ name: "softmax", sizes: ["columns"] }]);
 * console.log(schemas.parse("softmax:columns=64").columns); // → 64
 * ```
 */
export function schemasOf(families: readonly SchemaOwner[]): SchemaRegistry {
  return builtInSchemas.with(families.map(schemaOf).reverse());
}
