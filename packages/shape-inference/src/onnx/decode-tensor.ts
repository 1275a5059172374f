import { type DataType, dataTypeOf, elementBits } from "../data-type.js";
import { ModelError } from "../errors.js";
import { limits } from "../limits.js";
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

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

const fromBrainFloat = (bits: number): number =>
  new Float32Array(Uint32Array.of(bits << 16).buffer)[0] as number;

/** The types whose values are followed. */
const rawReaders: Partial<Record<DataType, (view: DataView, offset: number) => number>> = {
  FLOAT: (view, offset) => view.getFloat32(offset, true),
  DOUBLE: (view, offset) => view.getFloat64(offset, true),
  FLOAT16: (view, offset) => fromHalf(view.getUint16(offset, true)),
  BFLOAT16: (view, offset) => fromBrainFloat(view.getUint16(offset, true)),
  BOOL: (view, offset) => Number(view.getUint8(offset) !== 0),
  INT8: (view, offset) => view.getInt8(offset),
  INT16: (view, offset) => view.getInt16(offset, true),
  INT32: (view, offset) => view.getInt32(offset, true),
  INT64: (view, offset) => Number(view.getBigInt64(offset, true)),
  UINT8: (view, offset) => view.getUint8(offset),
  UINT16: (view, offset) => view.getUint16(offset, true),
  UINT32: (view, offset) => view.getUint32(offset, true),
  UINT64: (view, offset) => Number(view.getBigUint64(offset, true)),
};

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
  const readRaw = dtype && rawReaders[dtype];
  if (!readRaw || !isFollowed(dtype, shape)) return [name, tensor];

  const count = elementCount(shape);
  const width = (elementBits[dtype] ?? 0) / 8;
  const raw =
    isExternal(message) && count > 0
      ? externalBytes(message, count * width, options.readExternal)
      : message.bytes(fields.tensor.raw);
  if (typeof raw === "string") return [name, { ...tensor, unread: `"${name}", ${raw}` }];
  let values = typedValues(message, dtype);
  if (raw?.length === count * width) {
    const view = new DataView(raw.buffer, raw.byteOffset, raw.length);
    values = Array.from({ length: count }, (_, index) => readRaw(view, index * width));
  }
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
