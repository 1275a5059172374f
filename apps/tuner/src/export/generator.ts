import { type Family, resolveKernel } from "@kernelpick/kernels";
import type { GenerateKernel } from "@kernelpick/selector";
import { UsageError } from "../usage-error.js";

/** Generates a selector's kernels for an export. */
export function generatorOf(families: readonly Family[]): GenerateKernel {
  return ({ name, family: op, variant = "", parameters = {}, vendor }) => {
    if (vendor) return undefined;
    const family = families.find((candidate) => candidate.name === op);
    if (!family) throw new UsageError(`cannot generate ${name}; name its module with --kernels`);
    return resolveKernel(family, { variant, parameters });
  };
}
