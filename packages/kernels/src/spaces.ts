/** Pieces for writing a variant's tuned space and its guesses. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { SpaceDefinition } from "@kernelpick/predicates";
import { pointIn } from "./join.js";
import type { Configuration } from "./kernel.js";
import { recent } from "./recent.js";

const spacesKept = 64;

/**
 * A variant's `guesses`, as those of a list that lie in its tuned space. A parameter that one leaves
 * out takes the first value offered.
 */
export function guessesWithin<Subject, Specialised extends Configuration, Tuned>(
  tunedSpace: (
    problem: Subject,
    device: DeviceInfo,
    specialised: Specialised,
  ) => SpaceDefinition | undefined,
  list: readonly Configuration[],
): (problem: Subject, device: DeviceInfo, specialised: Specialised) => readonly Tuned[] {
  const remembered = recent<readonly Tuned[]>(spacesKept);
  return (problem, device, specialised) => {
    const space = tunedSpace(problem, device, specialised);
    if (!space) return [];
    return remembered(JSON.stringify([space, specialised]), () => {
      const scoped = { ...space, constants: { ...space.constants, ...specialised } };
      const tuned = Object.keys(space.parameters);
      return list.flatMap((guess) => (pointIn(scoped, guess, tuned) as Tuned | undefined) ?? []);
    });
  };
}

/** Configurations written as a table, with the parameters' names apart by spaces. */
export function table(names: string, ...rows: Configuration[string][][]): Configuration[] {
  const columns = names.split(" ");
  return rows.map((row) => Object.fromEntries(row.map((value, index) => [columns[index], value])));
}

/** Of ascending sizes, those up to the first that covers the extent. Larger ones only add padding. */
export function sizesCovering(extent: number, sizes: readonly number[]): number[] {
  return sizes.filter((_, index) => (sizes[index - 1] ?? -1) < extent);
}
