import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Predicate, SpaceDefinition } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { Variant } from "./family.js";
import type { Configuration } from "./kernel.js";
import { recent } from "./recent.js";

/** A variant whose parameters come in two parts: those that a problem decides, and those to tune. */
export interface VariantDefinition<
  Subject extends Problem,
  Specialised extends Configuration,
  Tuned extends Configuration,
> extends Omit<Variant<Subject, Specialised & Tuned>, "space" | "tuned" | "estimateMicros"> {
  /** A rough time, by which guesses are ranked and a search begins. */
  estimateMicros?(parameters: Specialised & Tuned, problem: Subject, device: DeviceInfo): number;
  /** The names of the tuned parameters. */
  readonly tuned: readonly (keyof Tuned & string)[];
  /**
   * What is compiled in for a problem, such as its types, layout, alignment and epilogue, or
   * nothing where the variant does not apply.
   */
  specialise(problem: Subject, device: DeviceInfo): Specialised | undefined;
  /**
   * The tuned configurations worth trying, or nothing where no search is. Its constraints may also
   * name what is specialised.
   */
  tunedSpace(
    problem: Subject,
    device: DeviceInfo,
    specialised: Specialised,
  ): SpaceDefinition | undefined;
  /**
   * A few tuned configurations, of which the untuned choice is the one with the best estimate. Each
   * must give a right kernel wherever its predicate holds.
   */
  guesses?(problem: Subject, device: DeviceInfo, specialised: Specialised): readonly Tuned[];
}

/** A {@link Variant} that was made from a {@link VariantDefinition}. */
export interface DefinedVariant<Subject extends Problem = Problem> extends Variant<Subject> {
  /** The definition's guesses, each joined with what the problem specialises. */
  untuned(problem: Subject, device: DeviceInfo): Configuration[];
}

/** The tuned parameters of a variant that has none. */
export type Untuned = Record<never, never>;

const predicatesKept = 512;

/**
 * Types a variant by its own parameters, so that it can stand in a list with unlike ones.
 *
 * @param variant - The variant, with its whole space of parameters.
 * @example
 * ```js
 * import { defineVariant, gemmFamily } from "@kernelpick/kernels";
 *
 * // A copy of a built-in variant, under a name of its own.
 * const mine = defineVariant({ ...gemmFamily.variants[0], name: "mine" });
 * const family = { ...gemmFamily, variants: [...gemmFamily.variants, mine] };
 * console.log(family.variants.at(-1)?.name); // → mine
 * ```
 */
export function defineVariant<Subject extends Problem, Parameters extends Configuration>(
  variant: Variant<Subject, Parameters>,
): Variant<Subject>;
/**
 * Makes a variant that keeps its specialised and its tuned parameters apart.
 *
 * @param definition - The variant, with what it specialises for a problem and what is left to tune.
 */
export function defineVariant<
  Subject extends Problem,
  Specialised extends Configuration,
  Tuned extends Configuration,
>(definition: VariantDefinition<Subject, Specialised, Tuned>): DefinedVariant<Subject>;
export function defineVariant(
  given: Variant | VariantDefinition<Problem, Configuration, Configuration>,
): Variant | DefinedVariant {
  if ("space" in given) return given;
  const { specialise, tunedSpace, guesses, predicate, ...rest } = given;
  // Every new shape asks about the same few kernels, and their predicates take long to write out.
  const remembered = recent<Predicate>(predicatesKept);
  return {
    ...rest,
    space(problem, device) {
      const specialised = specialise(problem, device);
      const space = specialised && tunedSpace(problem, device, specialised);
      if (!space) return undefined;
      const parameters: Record<string, readonly Configuration[string][]> = {};
      for (const [name, value] of Object.entries(specialised)) parameters[name] = [value];
      return { ...space, parameters: Object.assign(parameters, space.parameters) };
    },
    predicate: (parameters) => remembered(JSON.stringify(parameters), () => predicate(parameters)),
    untuned(problem, device) {
      const specialised = specialise(problem, device);
      if (!specialised || !guesses) return [];
      // V8 is many times slower to add fields to an object that began as a spread.
      return guesses(problem, device, specialised).map((tuned) =>
        Object.assign({}, specialised, tuned),
      );
    },
  };
}
