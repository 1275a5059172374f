import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Configuration, Variant } from "@kernelpick/kernels";
import { evaluateExpression, type SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";

const probedSizes = [1, 4, 16, 64, 256, 1024, 2 ** 14, 2 ** 20];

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
  const hardware = { ...device, software: false };
  function* spaces(): Generator<SpaceDefinition | undefined> {
    yield variant.space(problem, hardware);
    for (const field of sizes) {
      for (const size of probedSizes) yield variant.space({ ...problem, [field]: size }, hardware);
    }
  }

  let doubts: Doubt[] | undefined;
  for (const space of spaces()) {
    if (!space) continue;
    doubts = (doubts ?? doubtsAbout(parameters, space)).filter((isSettled) => !isSettled(space));
    if (doubts.length === 0) return true;
  }
  return false;
}

/** Something that one space or another must show. */
type Doubt = (space: SpaceDefinition) => boolean;

function doubtsAbout(parameters: Configuration, { parameters: offered }: SpaceDefinition): Doubt[] {
  const values = Object.entries(offered).map(([name, [first, ...others]]): Doubt => {
    const value = parameters[name];
    if (others.length > 0) {
      return (space) => value !== undefined && space.parameters[name]?.includes(value) === true;
    }
    // A lone value is compiled in, and the predicate judges it. A flag that is off may be absent.
    return () => typeof (value ?? false) === typeof first;
  });
  const combination: Doubt = ({ constraints = [], constants }) =>
    constraints.every((rule) => evaluateExpression(rule, { ...constants, ...parameters }));
  return [...values, combination];
}
