import type { Problem } from "@kernelpick/problem-key";
import type { Family } from "./family.js";
import type { Configuration } from "./kernel.js";
import { DefinitionError, type KernelDefinition } from "./own/definition.js";
import { ownFamily } from "./own/family.js";

/**
 * Declares a kernel to tune: one source with parameters, its buffers and its reference. Throws a
 * {@link DefinitionError} that names the field if the definition is malformed.
 */
export function defineKernel<const SizeName extends string, Parameters extends Configuration>(
  definition: KernelDefinition<SizeName, Parameters>,
): Family;
/** Declares a whole family, with several variants or checks of its own, as the built-in ones do. */
export function defineKernel<Subject extends Problem>(family: Family<Subject>): Family<Subject>;
export function defineKernel(given: KernelDefinition | Family): Family {
  if (!("variants" in given)) return ownFamily(given);
  const names = given.variants.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new DefinitionError(`${given.name} has two variants named ${repeated}`);
  return given;
}
