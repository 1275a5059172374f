import type { Problem } from "@kernelpick/problem-key";
import type { Variant } from "./family.js";
import type { Configuration } from "./kernel.js";

/** Types a variant by its own parameters, so that it can stand in a list with unlike ones. */
export function defineVariant<Subject extends Problem, Parameters extends Configuration>(
  variant: Variant<Subject, Parameters>,
): Variant<Subject> {
  return variant;
}
