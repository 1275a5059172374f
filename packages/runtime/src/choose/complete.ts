import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { KernelChoice } from "@kernelpick/kernels";
import { evaluateExpression, type SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { Kernels } from "../operations/operation.js";

/**
 * Gives a function that adds to a recipe, which has only tuned parameters, those that a problem
 * compiles in. It gives nothing unless the result is in the space that a search would try.
 */
export function completer(
  { variants }: Pick<Kernels, "variants">,
  problem: Problem,
  device: DeviceInfo,
): (recipe: KernelChoice) => KernelChoice | undefined {
  const spaces = new Map<string, SpaceDefinition | undefined>();
  return ({ variant, parameters: tuned }) => {
    if (!spaces.has(variant)) {
      spaces.set(variant, variants.find(({ name }) => name === variant)?.space(problem, device));
    }
    const space = spaces.get(variant);
    if (!space) return undefined;
    const parameters = { ...tuned };
    for (const [name, values] of Object.entries(space.parameters)) {
      const value = tuned[name] ?? values[0];
      if (value === undefined || !values.includes(value)) return undefined;
      parameters[name] = value;
    }
    const scope = { ...space.constants, ...parameters };
    const isAllowed = (space.constraints ?? []).every((rule) => evaluateExpression(rule, scope));
    return isAllowed ? { variant, parameters } : undefined;
  };
}
