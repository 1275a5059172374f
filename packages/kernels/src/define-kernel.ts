import type { Problem } from "@kernelpick/problem-key";
import type { Family, Variant } from "./family.js";
import type { Configuration } from "./kernel.js";

/** Declares a family of kernels: all that the tuner needs to search, verify and time them. */
export function defineKernel<Subject extends Problem>(family: Family<Subject>): Family<Subject> {
  const names = family.variants.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`the family ${family.name} has two variants named ${repeated}`);
  return family;
}

/** Types a variant by its own parameters, so that it can stand in a list with unlike ones. */
export function defineVariant<Subject extends Problem, Parameters extends Configuration>(
  variant: Variant<Subject, Parameters>,
): Variant<Subject> {
  return variant;
}
