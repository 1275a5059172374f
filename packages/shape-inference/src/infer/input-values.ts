import { type DataType, isIntegerType } from "../data-type.js";
import { ModelError } from "../errors.js";
import { formatShape, isNumeric, type Tensor } from "../tensor.js";
import { convert, elementCount, isFollowed } from "../values.js";

/** The shape that holds so many elements, when at most one of its extents is left to find. */
function fittedShape(
  name: string,
  { shape }: Tensor,
  count: number,
): readonly number[] | undefined {
  const fixed = shape?.filter((extent) => typeof extent === "number") ?? [];
  if (!shape || shape.length > fixed.length + 1) return undefined;
  if (!isNumeric(shape) && count === 0 && elementCount(fixed) === 0) return undefined;
  const fitted = shape.map((extent) =>
    typeof extent === "number" ? extent : count / elementCount(fixed),
  );
  if (fitted.every(Number.isInteger) && elementCount(fitted) === count) return fitted;
  throw new ModelError(`input "${name}" has shape ${formatShape(shape)}, but ${count} values`);
}

function fits(value: number | string, dtype: DataType | undefined): boolean {
  if (dtype === "STRING") return true;
  if (typeof value === "string") return false;
  return !isIntegerType(dtype) || (Number.isInteger(value) && convert(value, dtype) === value);
}

/** An input with the values that the caller gave for it. */
export function withValues(
  name: string,
  input: Tensor,
  elements: readonly (number | string)[],
): Tensor {
  // Callers also have lone values, typed arrays, booleans and bigints.
  const listed = typeof elements === "object" ? Array.from<unknown>(elements) : [elements];
  const given = listed.map((value) =>
    typeof value === "boolean" || typeof value === "bigint" ? Number(value) : value,
  ) as (number | string)[];
  const { dtype, layout } = input;
  const shape = fittedShape(name, input, given.length);
  const misfit = given.find((value) => !fits(value, dtype));
  if (misfit !== undefined) {
    throw new ModelError(`input "${name}" is ${dtype}, which cannot hold ${misfit}`);
  }
  if (!shape) return input;
  const isKept = dtype !== "STRING" && isFollowed(dtype, shape);
  const values = isKept ? given.map((value) => convert(Number(value), dtype)) : undefined;
  return { dtype, shape, values, layout };
}
