/** How a family chooses kernels without measuring any. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Problem } from "@kernelpick/problem-key";
import type { DefinedVariant } from "./define-variant.js";
import type { Family } from "./family.js";
import { applies } from "./join.js";
import type { KernelChoice } from "./kernel.js";

interface Guess {
  readonly choice: KernelChoice;
  readonly micros: number;
}

/**
 * A family's `defaults`: each variant's best guess, in the order of their estimates, and then the
 * last resort. That is the guess of the last variant in the device's language, unless `lastResort`
 * names another. Without a last resort there are no choices.
 */
export function defaultsOf<Subject extends Problem>(
  variants: readonly DefinedVariant<Subject>[],
  lastResort?: (problem: Subject, device: DeviceInfo) => KernelChoice | undefined,
): Family<Subject>["defaults"] {
  return (problem, device) => {
    const guesses = variants
      .filter(({ language }) => language === device.language)
      .map((variant) => bestGuess(variant, problem, device));
    const last = lastResort ? lastResort(problem, device) : guesses.at(-1)?.choice;
    if (!last) return [];
    const ranked = guesses
      .filter((guess) => guess !== undefined)
      .sort(byEstimate)
      .map(({ choice }) => choice);
    // Nothing that promises less than the last resort is needed.
    const end = ranked.findIndex((choice) => isSame(choice, last));
    return [...ranked.slice(0, end < 0 ? undefined : end), last];
  };
}

function bestGuess<Subject extends Problem>(
  variant: DefinedVariant<Subject>,
  problem: Subject,
  device: DeviceInfo,
): Guess | undefined {
  return variant
    .untuned(problem, device)
    .map((parameters) => ({
      choice: { variant: variant.name, parameters },
      micros: variant.estimateMicros?.(parameters, problem, device) ?? 0,
    }))
    .sort(byEstimate)
    .find(({ choice }) => applies(variant, choice.parameters, problem, device));
}

function byEstimate(first: Guess, second: Guess): number {
  return first.micros - second.micros;
}

function isSame(first: KernelChoice, second: KernelChoice): boolean {
  return (
    first.variant === second.variant &&
    Object.keys(second.parameters).every(
      (name) => first.parameters[name] === second.parameters[name],
    )
  );
}
