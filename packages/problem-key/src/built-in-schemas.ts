import { SchemaRegistry } from "./registry.js";

/** The schemas of all built-in operations. */
export const builtInSchemas: SchemaRegistry = new SchemaRegistry([
  // One line for each operation besides the three that every registry has.
]);
