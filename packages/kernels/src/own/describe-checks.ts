import type { Problem } from "@kernelpick/problem-key";
import type { Operand, Variant } from "../family.js";
import { seededRandom } from "../random.js";
import { contentsOf } from "./checks.js";
import type { KernelDefinition } from "./definition.js";

type Operands = (problem: Problem) => Operand[];

const startingSize = 64;
const mostElements = 2 ** 14;
/** Engines differ in the last digits of such functions as `Math.exp`. */
const digits = 6;

/** All that decides whether a configuration of a user's kernel passes. */
export function describeChecks(
  definition: KernelDefinition,
  variant: Variant,
  operands: Operands,
): string {
  const { reference, tolerance, buffers } = definition;
  const trusted = typeof reference === "function" ? undefined : variant.emit(reference);
  return JSON.stringify(
    [reference, trusted, tolerance, buffers, smallExample(definition, operands)],
    (_name, value: unknown) => (typeof value === "function" ? String(value) : value),
  );
}

/** A function's text leaves out the constants and helpers that it uses, and its results do not. */
function smallExample(definition: KernelDefinition, operands: Operands): string[] {
  const { name: op, sizes: names, reference } = definition;
  try {
    const sizes = Object.fromEntries(names.map((size) => [size, startingSize]));
    const operandsAt = (): Operand[] => operands({ op, ...sizes });
    while (operandsAt().some(({ length }) => length > mostElements)) {
      const largest = names.reduce((a, b) =>
        (sizes[a] as number) >= (sizes[b] as number) ? a : b,
      );
      if (sizes[largest] === 1) return [];
      sizes[largest] = (sizes[largest] as number) / 2;
    }
    const random = seededRandom(1);
    const inputs = operandsAt()
      .filter(({ access }) => access !== "write")
      .map((operand) => [operand.name, contentsOf(operand, definition, sizes, random)] as const);
    const contents = Object.fromEntries(inputs);
    const outputs = typeof reference === "function" ? reference(contents, sizes) : {};
    if (outputs instanceof Promise) outputs.catch(() => undefined);
    return [...Object.values(contents), ...Object.values(outputs)].map((values) =>
      Array.from<number, string>(values, (value) => value.toPrecision(digits)).join(),
    );
  } catch {
    // A reference need not work at sizes that its author never listed.
    return [];
  }
}
