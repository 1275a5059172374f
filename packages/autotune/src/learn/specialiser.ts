/** Turns tuned configurations into whole kernels for the learner, which knows no family. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { groupBy } from "@kernelpick/kernel-cache-nearest";
import {
  type Configuration,
  type Family,
  type KernelChoice,
  kernelName,
  tunedPart,
  type Variant,
} from "@kernelpick/kernels";
import { always, holds, namesIn, type SpaceDefinition } from "@kernelpick/predicates";
import {
  type FieldValue,
  type Problem,
  ProblemError,
  type Schema,
  schemaOf,
} from "@kernelpick/problem-key";
import { demanding, misaligned, type SelectorKernel, type Specialiser } from "@kernelpick/selector";
import { joinWithin } from "../kernel-space.js";
import { learning } from "../policy.js";

/** A problem, with what one variant offers for it. */
interface Witness {
  readonly problem: Problem;
  readonly space: SpaceDefinition;
}

type Follows = NonNullable<SelectorKernel["follows"]>;

export function describeKernel(family: Family, choice: KernelChoice): SelectorKernel {
  const { variant: name, parameters } = choice;
  const identity = {
    name: kernelName(family.name, choice),
    family: family.name,
    variant: name,
    parameters,
  };
  const variant = family.variants.find((candidate) => candidate.name === name);
  if (!variant) return { ...identity, predicate: always, vendor: true };
  return { ...identity, predicate: variant.predicate(parameters) };
}

/** One family on one device. `mayRun` keeps out the kernels that are known to be wrong. */
export class FamilySpecialiser implements Specialiser {
  readonly #family: Family;
  readonly #device: DeviceInfo;
  readonly #mayRun: (kernel: SelectorKernel) => boolean;
  readonly #follows = new Map<string, Follows>();

  constructor(family: Family, device: DeviceInfo, mayRun: (kernel: SelectorKernel) => boolean) {
    this.#family = family;
    this.#device = device;
    this.#mayRun = mayRun;
  }

  configurationOf({
    variant = "",
    parameters = {},
  }: SelectorKernel): Omit<SelectorKernel, "predicate"> {
    const tuned = tunedPart(this.#family, { variant, parameters });
    return { ...tuned, name: kernelName(this.#family.name, tuned) };
  }

  kernelsFor(problems: readonly Problem[]): (kernel: SelectorKernel) => SelectorKernel[] {
    const join = this.#joinerFor(problems);
    return (kernel) => join(kernel).map((joined) => joined.kernel);
  }

  adapt(kernels: readonly SelectorKernel[], problems: readonly Problem[]): SelectorKernel[] {
    const schema = schemaOf(this.#family);
    const flags = flagsOf(schema);
    const runs = (kernel: SelectorKernel, problem: Problem): boolean =>
      holds(kernel.predicate, { ...problem, device: this.#device });
    const kindOf = (problem: Problem, fields: readonly string[]): string =>
      fields.map((field) => problem[field]).join();
    const types = Object.keys(schema.fields).filter(
      (field) => schema.fields[field]?.role === "type",
    );
    const usual = problems.slice(0, learning.mostWitnesses);
    const twinned = new Set<string>();

    return kernels.map((kernel, rank) => {
      const variant = this.#variantOf(kernel);
      const problem = variant && usual.find((one) => runs(kernel, one));
      if (!variant || !problem) return kernel;
      const follows = this.#followsOf(variant, kernel, problem);
      // The flags that do more than pass into a parameter, as a layout does, need kernels of their own.
      const layout = Object.keys(flags).filter(
        (field) => field in (kernel.parameters ?? {}) && !(field in follows),
      );
      const group = `${this.configurationOf(kernel).name} ${kindOf(problem, types)}`;
      if (layout.length === 0 || twinned.has(group) || rank >= learning.mostTwinned)
        return withFollows(kernel, follows);
      twinned.add(group);
      const alike = usual.filter((one) => kindOf(one, types) === kindOf(problem, types));
      const known = new Set(alike.map((one) => kindOf(one, layout)));
      const others = combinations(layout, flags)
        .flatMap((values) => changed(schema, problem, values) ?? [])
        .filter((one) => !known.has(kindOf(one, layout)) && !this.#family.refusal(one));
      const twins = this.#joinerFor([
        ...others,
        ...others.flatMap((one) => misaligned(schema, one, this.#family.sizes) ?? []),
      ])(kernel).map((twin) =>
        withFollows(twin.kernel, this.#followsOf(variant, twin.kernel, twin.problem)),
      );
      return { ...withFollows(kernel, follows), ...(twins.length > 0 && { twins }) };
    });
  }

  #variantOf({ variant }: SelectorKernel): Variant | undefined {
    return this.#family.variants.find(({ name, tuned }) => name === variant && tuned);
  }

  /** Problems that a variant specialises alike give one kernel, so a few of each kind will do. */
  #joinerFor(
    problems: readonly Problem[],
  ): (kernel: SelectorKernel) => { kernel: SelectorKernel; problem: Problem }[] {
    const kinds = new Map<Variant, Witness[][]>();
    return (given) => {
      const variant = this.#variantOf(given);
      if (!variant) return [];
      if (!kinds.has(variant)) kinds.set(variant, this.#kindsOf(variant, problems));
      const choice = { variant: variant.name, parameters: given.parameters ?? {} };
      const joined = (kinds.get(variant) ?? []).flatMap((witnesses) => {
        for (const { problem, space } of witnesses) {
          const whole = joinWithin(variant, space, choice, problem, this.#device);
          if (whole) return { kernel: describeKernel(this.#family, whole), problem };
        }
        return [];
      });
      // A general kernel also runs the problems of a specialised one, and must come after it.
      const reachOf = ({ predicate }: SelectorKernel): number =>
        joined.filter(({ problem }) => holds(predicate, { ...problem, device: this.#device }))
          .length;
      return joined
        .filter(({ kernel }) => this.#mayRun(kernel))
        .map((one) => ({ ...one, reach: reachOf(one.kernel) }))
        .sort((first, second) => first.reach - second.reach);
    };
  }

  #kindsOf(variant: Variant, problems: readonly Problem[]): Witness[][] {
    const witnesses = problems.flatMap((problem) => {
      const space = !this.#family.refusal(problem) && variant.space(problem, this.#device);
      return space ? { problem, space } : [];
    });
    const kinds = groupBy(witnesses, ({ space }) =>
      JSON.stringify(specialisedIn(variant, space.parameters)),
    );
    // A space may be narrowed by the problem's size, so each different one is a chance to join.
    return [...kinds.values()].map((kind) =>
      [...groupBy(kind, ({ space }) => JSON.stringify(space)).values()]
        .flatMap((alike) => alike.slice(0, 1))
        .slice(0, learning.witnessesPerKind),
    );
  }

  /** The flags whose values pass straight into parameters of the same names, and change nothing else. */
  #followsOf(
    variant: Variant,
    { parameters = {}, predicate }: SelectorKernel,
    problem: Problem,
  ): Follows {
    const key = JSON.stringify([variant.name, specialisedIn(variant, parameters)]);
    const candidates = this.#follows.get(key) ?? this.#sameSpaceFlags(variant, problem);
    this.#follows.set(key, candidates);
    const passesThrough = (field: string, value: FieldValue): boolean => {
      const choice = { variant: variant.name, parameters: { ...parameters, [field]: value } };
      const other = describeKernel(this.#family, choice);
      return (
        this.#mayRun(other) && isSame(other.predicate, demanding(predicate, { [field]: value }))
      );
    };
    const entries = Object.entries(candidates).map(
      ([field, values]) => [field, values.filter((value) => passesThrough(field, value))] as const,
    );
    return Object.fromEntries(entries.filter(([, values]) => values.length > 1));
  }

  /** For each flag, the values at which a variant offers the same configurations as on this problem. */
  #sameSpaceFlags(variant: Variant, problem: Problem): Follows {
    const schema = schemaOf(this.#family);
    const space = variant.space(problem, this.#device);
    const constrained = space?.constraints?.flatMap((constraint) => namesIn(constraint)) ?? [];
    const keepsSpace = (field: string, value: FieldValue): boolean => {
      const other = changed(schema, problem, { [field]: value });
      const offered = other && !this.#family.refusal(other) && variant.space(other, this.#device);
      return isSame(offered, { ...space, parameters: { ...space?.parameters, [field]: [value] } });
    };
    return Object.fromEntries(
      Object.entries(flagsOf(schema))
        .filter(([field]) => space?.parameters[field] && !constrained.includes(field))
        .map(([field, values]) => [field, values.filter((value) => keepsSpace(field, value))]),
    );
  }
}

function withFollows(kernel: SelectorKernel, follows: Follows): SelectorKernel {
  return Object.keys(follows).length > 0 ? { ...kernel, follows } : kernel;
}

function specialisedIn(
  { tuned = [] }: Variant,
  parameters: Readonly<Record<string, unknown>>,
): unknown[] {
  return Object.entries(parameters).filter(([name]) => !tuned.includes(name));
}

function flagsOf({ fields }: Schema): Record<string, readonly FieldValue[]> {
  const flags = Object.entries(fields).filter(([, { role }]) => role === "flag");
  return Object.fromEntries(flags.map(([name, { values = [false, true] }]) => [name, values]));
}

function combinations(
  fields: readonly string[],
  values: Readonly<Record<string, readonly FieldValue[]>>,
): Configuration[] {
  return fields.reduce<Configuration[]>(
    (partial, field) =>
      partial
        .flatMap((some) => (values[field] ?? []).map((value) => ({ ...some, [field]: value })))
        .slice(0, learning.mostLayouts),
    [{}],
  );
}

function changed(schema: Schema, problem: Problem, values: Configuration): Problem | undefined {
  try {
    return schema.change(problem, values);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

function isSame(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}
