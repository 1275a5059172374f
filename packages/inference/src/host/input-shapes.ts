/* Errors that name the input whose shape is at fault. */
import type { Describe, Program, ProgramTensor } from "@kernelpick/lowering";
import { dataTypes } from "../data-types.js";
import { SessionError } from "../errors.js";

function misfit(
  { name, type, shape }: ProgramTensor,
  dims: readonly number[],
  more = "",
): SessionError {
  const expected = `${dataTypes[type].name} [${shape.join(", ")}]`;
  return new SessionError(
    `input "${name}" has dims [${dims.join(", ")}]; the model takes ${expected}${more}`,
  );
}

export function checkShapes({ inputs }: Program, describe: Describe): void {
  for (const input of inputs) {
    const { dims } = describe(input.name);
    const fits = (extent: unknown, axis: number): boolean =>
      typeof extent !== "number" || extent === dims[axis];
    if (input.hasRank && (dims.length !== input.shape.length || !input.shape.every(fits)))
      throw misfit(input, dims);
  }
}

/**
 * Explains inputs that a model cannot take together. Two sizes for one symbol are no error by
 * themselves, since exporters reuse names, but they are the likeliest cause of one.
 */
export function explainMisfit({ inputs }: Program, describe: Describe, cause: Error): SessionError {
  const bound = new Map<string, { size: number; by: string }>();
  for (const input of inputs) {
    const { dims } = describe(input.name);
    for (const [axis, extent] of input.shape.entries()) {
      const here = { size: dims[axis] ?? 0, by: input.name };
      const { size, by } = bound.get(`${extent}`) ?? here;
      if (size !== here.size) return misfit(input, dims, `, and ${extent} is ${size} in "${by}"`);
      bound.set(`${extent}`, { size, by });
    }
  }
  const given = inputs.map(({ name }) => `"${name}" [${describe(name).dims.join(", ")}]`);
  return new SessionError(`the model cannot take ${given.join(", ")}: ${cause.message}`, { cause });
}
