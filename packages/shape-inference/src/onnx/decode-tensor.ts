import { type DataType, dataTypeOf, elementBits } from "../data-type.js";
import { ModelError } from "../errors.js";
import { limits } from "../limits.js";
import { fromBrainFloat, fromHalf, isReadable, rawValues } from "../raw-values.js";
import type { Tensor } from "../tensor.js";
import { elementCount, isFollowed } from "../values.js";
import { fields } from "./fields.js";
import type { Message } from "./message.js";
import { externalPlace, isExternal, isPossibleOffset, storedData } from "./stored-data.js";

/**
 * Gives `length` bytes from `offset` in a file that the model names, or the reason that it cannot.
 * The name comes from the model, so it must not be trusted.
 */
export type ExternalReader = (file: string, offset: number, length: number) => Uint8Array | string;

function typedValues(message: Message, dtype: DataType): number[] {
  const { tensor } = fields;
  if (dtype === "FLOAT") return message.floats(tensor.floats);
  if (dtype === "DOUBLE") return message.doubles(tensor.doubles);
  if (dtype === "INT64") return message.integers(tensor.int64s);
  if (dtype === "UINT32" || dtype === "UINT64") return message.integers(tensor.uint64s, false);
  const values = message.integers(tensor.int32s);
  if (dtype === "FLOAT16") return values.map(fromHalf);
  if (dtype === "BFLOAT16") return values.map(fromBrainFloat);
  return values.map((value) => (dtype === "BOOL" ? Number(value !== 0) : value | 0));
}

function externalBytes(
  message: Message,
  length: number,
  readExternal: ExternalReader | undefined,
): Uint8Array | string {
  const { file, offset } = externalPlace(message);
  const found = isPossibleOffset(offset)
    ? (readExternal?.(file, offset, length) ?? "which was not supplied")
    : "at an impossible offset";
  return typeof found === "string" ? `stored in "${file}", ${found}` : found;
}

function checkedShape(name: string, shape: number[]): number[] {
  if (shape.length > limits.rank) {
    throw new ModelError(`constant "${name}" has a rank over the limit of ${limits.rank}`);
  }
  if (shape.every((extent) => Number.isSafeInteger(extent) && extent >= 0)) return shape;
  throw new ModelError(`constant "${name}" has the impossible shape [${shape.join(", ")}]`);
}

/** A constant's type and shape, and its values if it is small. `owner` names an unnamed one. */
export function decodeTensor(
  message: Message,
  options: { readonly readExternal?: ExternalReader; readonly keepData?: boolean },
  owner = "",
): [name: string, tensor: Tensor] {
  const name = message.string(fields.tensor.name) || owner;
  const dtype = dataTypeOf(message.integer(fields.tensor.dataType));
  const shape = checkedShape(name, message.integers(fields.tensor.dimensions));
  const data = options.keepData && dtype && storedData(message, dtype, elementCount(shape));
  const tensor = { dtype, shape, ...(data && { data }) };
  if (!dtype || !isReadable(dtype) || !isFollowed(dtype, shape)) return [name, tensor];

  const count = elementCount(shape);
  const width = (elementBits[dtype] ?? 0) / 8;
  const raw =
    isExternal(message) && count > 0
      ? externalBytes(message, count * width, options.readExternal)
      : message.bytes(fields.tensor.raw);
  if (typeof raw === "string") return [name, { ...tensor, unread: `"${name}", ${raw}` }];
  const values =
    raw?.length === count * width ? rawValues(dtype, raw) : typedValues(message, dtype);
  if (values.length === count) return [name, { ...tensor, values }];
  return [name, { ...tensor, unread: `"${name}", whose data does not fit its shape` }];
}

/** A sparse constant, as the dense tensor that it stands for. */
export function decodeSparseTensor(message: Message): [name: string, tensor: Tensor] {
  const values = message.message(fields.sparseTensor.values);
  const name = values?.string(fields.tensor.name) ?? "";
  const dtype = dataTypeOf(values?.integer(fields.tensor.dataType) ?? 0);
  const shape = checkedShape(name, message.integers(fields.sparseTensor.dimensions));
  return [name, { dtype, shape }];
}
