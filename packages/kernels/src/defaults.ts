/** How a family chooses kernels without measuring any. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Problem } from "@kernelpick/problem-key";
import type { DefinedVariant } from "./define-variant.js";
import type { Family } from "./family.js";
import { applies } from "./join.js";
import type { KernelChoice } from "./kernel.js";

interface Guess<Subject extends Problem> {
  readonly variant: DefinedVariant<Subject>;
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
  return (problem, device, wanted = Infinity) => {
    const offered = variants.filter(({ language }) => language === device.language);
    const guesses: Guess<Subject>[] = [];
    for (const variant of offered) {
      for (const parameters of variant.untuned(problem, device)) {
        const micros = variant.estimateMicros?.(parameters, problem, device) ?? 0;
        guesses.push({ variant, choice: { variant: variant.name, parameters }, micros });
      }
    }
    guesses.sort((first, second) => first.micros - second.micros);

    // Predicates cost more than estimates, so each is asked only when its guess has its turn.
    const fits = ({ variant, choice }: Guess<Subject>): boolean =>
      applies(variant, choice.parameters, problem, device);
    const last = lastResort
      ? lastResort(problem, device)
      : guesses.find((guess) => guess.variant === offered.at(-1) && fits(guess))?.choice;
    if (!last) return [];
    const ranked: KernelChoice[] = [];
    for (const guess of guesses) {
      const { choice } = guess;
      if (ranked.some(({ variant }) => variant === choice.variant) || !fits(guess)) continue;
      // Nothing that promises less than the last resort is needed.
      if (isSame(choice, last)) break;
      if (ranked.push(choice) >= wanted) return ranked;
    }
    return [...ranked, last];
  };
}

function isSame(first: KernelChoice, second: KernelChoice): boolean {
  return (
    first.variant === second.variant &&
    Object.keys(second.parameters).every(
      (name) => first.parameters[name] === second.parameters[name],
    )
  );
}
