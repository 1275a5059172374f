import type { Problem } from "@kernelpick/problem-key";
import type { Check, Pattern } from "../check.js";
import type { Execute, Operand } from "../family.js";
import { type Random, seededRandom } from "../random.js";
import { roundTo } from "../storage.js";
import { type Contents, DefinitionError, type KernelDefinition } from "./definition.js";

type Sizes = Readonly<Record<string, number>>;

/** Seeded inputs, and what the definition's reference makes of them. */
export async function ownCheck(
  definition: KernelDefinition,
  problem: Problem,
  operands: readonly Operand[],
  { seed, execute }: { readonly seed: number; readonly execute: Execute | undefined },
): Promise<Check> {
  const { reference, tolerance, language } = definition;
  const sizes = Object.fromEntries(definition.sizes.map((size) => [size, Number(problem[size])]));
  const random = seededRandom(seed);
  const inputs = operands
    .filter(({ access }) => access !== "write")
    .map((operand) => [operand.name, contentsOf(operand, definition, sizes, random)] as const);
  const patterns = Object.fromEntries(inputs.map(([name, values]) => [name, { values }]));

  let expected: Contents;
  if (typeof reference === "function") {
    // Copies, since the reference of an update in place is likely to update in place too.
    const copies = Object.fromEntries(inputs.map(([name, values]) => [name, values.slice()]));
    expected = await reference(copies, sizes);
  } else {
    if (!execute) throw new Error("a trusted configuration can only be run on a device");
    expected = await execute({ variant: language, parameters: reference }, patterns);
  }

  const allowed = tolerance && { absolute: 0, relative: 0, ...tolerance };
  const outputs = operands
    .filter(({ access }) => access !== "read")
    .map((operand) => [operand.name, { ...outputOf(operand, expected), tolerance: allowed }]);
  return { name: "random inputs", inputs: patterns, outputs: Object.fromEntries(outputs) };
}

export function contentsOf(
  { name, type, length }: Operand,
  { buffers }: KernelDefinition,
  sizes: Sizes,
  random: Random,
): Float64Array {
  const uniform = (): number => (type.includes("f") ? 2 * random() - 1 : 100 * random());
  const fill = buffers[name]?.fill ?? uniform;
  return new Float64Array(length).map((_, index) => roundTo(type, fill(index, random, sizes)));
}

function outputOf({ name, length }: Operand, expected: Contents | undefined): Pattern {
  const values = expected?.[name];
  if (values?.length === length) return { values };
  const given = values ? `${values.length} elements` : "nothing";
  throw new DefinitionError(`reference: it gave ${given} for "${name}", which has ${length}`);
}
