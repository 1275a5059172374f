import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { buildSpace, evaluateExpression, holds } from "@kernelpick/predicates";
import { makeProblem, type Problem } from "@kernelpick/problem-key";
import type { Family, Operand } from "../family.js";
import type { Configuration, Size } from "../kernel.js";
import { storageBytes } from "../storage.js";
import { ownCheck } from "./checks.js";
import type { KernelDefinition } from "./definition.js";
import { describeChecks } from "./describe-checks.js";
import { validateDefinition } from "./validate.js";
import { ownVariant } from "./variant.js";

/** Inputs and reference are computed whole on the host, as float64. */
const mostElements = 2 ** 28;

/** The family that a user's definition stands for. */
export function ownFamily(definition: KernelDefinition): Family {
  validateDefinition(definition);
  const { name, language, sizes, buffers, parameters, constraints, flops = 0 } = definition;
  const variant = ownVariant(definition);
  const spaceOf = (problem: Problem, device: DeviceInfo): ReturnType<typeof buildSpace> =>
    buildSpace({ parameters, constraints, constants: { ...problem, device } });

  const operands = (problem: Problem): Operand[] =>
    Object.entries(buffers).map(([buffer, { type = "f32", length, access = "read" }]) => ({
      name: buffer,
      type,
      length: evaluate(length, problem),
      access,
    }));

  /** The given default, or where a constraint on the sizes rules that out, the first that fits. */
  function untuned(problem: Problem, device: DeviceInfo): Configuration | undefined {
    if (holds(variant.predicate(definition.default), { ...problem, device }))
      return definition.default;
    const [first] = spaceOf(problem, device);
    return first;
  }

  function refuseDevice(problem: Problem, device: DeviceInfo): string | undefined {
    if (device.language !== language) return `${device.backend} does not run ${language}`;
    if (untuned(problem, device)) return undefined;
    return `no configuration is left by "${spaceOf(problem, device).emptiedBy}"`;
  }

  return {
    name,
    sizes,
    variants: [variant],
    problems: definition.problems.map(({ count = 1, ...fields }) => ({
      problem: makeProblem(name, fields),
      count,
    })),
    refusal: (problem, device) =>
      refuseFields(problem, sizes) ??
      refuseLengths(operands(problem)) ??
      (device && refuseDevice(problem, device)),
    defaults(problem, device) {
      const chosen = untuned(problem, device);
      return chosen ? [{ variant: variant.name, parameters: chosen }] : [];
    },
    operands,
    checks: async (problem, seed, execute) => [
      await ownCheck(definition, problem, operands(problem), { seed, execute }),
    ],
    describeChecks: () => describeChecks(definition, variant, operands),
    work: (problem) => ({
      flops: evaluate(flops, problem),
      bytes: operands(problem)
        .map(
          ({ type, length, access }) =>
            length * storageBytes[type] * (access === "read-write" ? 2 : 1),
        )
        .reduce((sum, bytes) => sum + bytes),
    }),
  };
}

function evaluate(size: Size, problem: Problem): number {
  return Number(evaluateExpression(String(size), problem));
}

function refuseFields({ op, ...fields }: Problem, sizes: readonly string[]): string | undefined {
  const known = `its sizes are ${sizes.join(", ")}`;
  const stray = Object.keys(fields).find((field) => !sizes.includes(field));
  if (stray) return `${op} has no size ${stray}; ${known}`;
  const odd = sizes.find((size) => typeof fields[size] !== "number");
  if (odd === undefined) return undefined;
  return odd in fields ? `${odd} must be a number` : `${odd} is required by ${op}; ${known}`;
}

function refuseLengths(operands: readonly Operand[]): string | undefined {
  const odd = operands.find(
    ({ length }) => !Number.isInteger(length) || length < 0 || length > mostElements,
  );
  return odd && `"${odd.name}" would have ${odd.length} elements, not a whole number up to 2^28`;
}
