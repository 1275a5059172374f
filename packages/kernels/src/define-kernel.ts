import type { Problem } from "@kernelpick/problem-key";
import type { Family } from "./family.js";
import type { Configuration } from "./kernel.js";
import { DefinitionError, type KernelDefinition } from "./own/definition.js";
import { ownFamily } from "./own/family.js";

/**
 * Declares a kernel to tune: one source with parameters, its buffers and its reference. Throws a
 * {@link DefinitionError} that names the field if the definition is malformed.
 *
 * @param definition - The source, its parameters, its buffers, its launch and its reference.
 * @example
 * ```js
 * import { defineKernel } from "@kernelpick/kernels";
 *
 * const twice = defineKernel({
 *   name: "twice",
 *   language: "cuda",
 *   source: `extern "C" __global__ void twice(float* x, int n) {
 *     int i = blockIdx.x * threads + threadIdx.x;
 *     if (i < n) x[i] *= 2;
 *   }`,
 *   parameters: { threads: [64, 128, 256] },
 *   default: { threads: 128 },
 *   sizes: ["n"],
 *   problems: [{ n: 100000 }],
 *   buffers: { x: { length: "n", access: "read-write" } },
 *   scalars: { n: "i32" },
 *   launch: { grid: ["ceil(n / threads)"], block: ["threads"] },
 *   reference: ({ x }) => ({ x: x.map((value) => 2 * value) }),
 * });
 * console.log(twice.name); // → twice
 * ```
 */
export function defineKernel<const SizeName extends string, Parameters extends Configuration>(
  definition: KernelDefinition<SizeName, Parameters>,
): Family;
/**
 * Declares a whole family, with several variants or checks of its own, as the built-in ones do.
 *
 * @param family - The operation's operands, checks, variants and untuned choices.
 */
export function defineKernel<Subject extends Problem>(family: Family<Subject>): Family<Subject>;
export function defineKernel(given: KernelDefinition | Family): Family {
  if (!("variants" in given)) return ownFamily(given);
  const names = given.variants.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new DefinitionError(`${given.name} has two variants named ${repeated}`);
  return given;
}
