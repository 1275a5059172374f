import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Configuration, Variant } from "@kernelpick/kernels";
import { evaluateExpression, type SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";

const probedSizes = [1, 2, 4, 8, 16, 64, 256, 1024, 2 ** 14, 2 ** 20];
const subgroupSizes = [4, 8, 16, 32, 64];

/**
 * Whether a variant still offers some parameters, which a selector from another version may name.
 * A space holds only what is worth trying on its problem, and a tree rightly carries a kernel
 * beyond that. So a value counts if it is offered for this problem, or for one of another size.
 */
export function isGenerated(
  variant: Variant,
  parameters: Configuration,
  { problem, device, sizes }: { problem: Problem; device: DeviceInfo; sizes: readonly string[] },
): boolean {
  const neighbours = sizes.flatMap((field) =>
    probedSizes.map((size) => ({ ...problem, [field]: size })),
  );
  // A device runs more than it is offered, and `autotune` may pick from that: a software one runs
  // large kernels too, and one with wide subgroups runs the kernels made for narrower ones.
  const subgroup = subgroupSizes.find((size) => size === parameters.subgroup) ?? Infinity;
  const like = { ...device, software: false, subgroupMin: Math.min(subgroup, device.subgroupMin) };
  const spaces = [problem, ...neighbours].flatMap((each) => variant.space(each, like) ?? []);

  const isOffered = (name: string): boolean => {
    const value = parameters[name];
    const offered = spaces.flatMap((space) => space.parameters[name] ?? []);
    if (variant.tuned?.includes(name) ?? true) return offered.some((one) => one === value);
    // The predicate judges what is specialised. A flag may be left off.
    return offered.some((one) => typeof one === typeof (value ?? false));
  };
  const allows = ({ constraints = [], constants }: SpaceDefinition): boolean =>
    constraints.every((rule) => evaluateExpression(rule, { ...constants, ...parameters }));
  return Object.keys(spaces[0]?.parameters ?? {}).every(isOffered) && spaces.some(allows);
}
