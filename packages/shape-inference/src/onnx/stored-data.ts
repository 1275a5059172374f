import { type DataType, elementBits } from "../data-type.js";
import type { StoredData } from "../tensor.js";
import { fields } from "./fields.js";
import type { Message } from "./message.js";

const storedExternally = 1;

export const isExternal = (message: Message): boolean =>
  message.integer(fields.tensor.location) === storedExternally;

export const isPossibleOffset = (offset: number): boolean =>
  Number.isSafeInteger(offset) && offset >= 0;

export function externalPlace(message: Message): { file: string; offset: number } {
  const entries = new Map(
    message.messages(fields.tensor.external, (entry) => [
      entry.string(fields.entry.key),
      entry.string(fields.entry.value),
    ]),
  );
  return { file: entries.get("location") ?? "", offset: Number(entries.get("offset") ?? 0) };
}

/** Packs elements that the file lists one by one. Those narrower than a byte come packed. */
function packedList(message: Message, dtype: DataType, bits: number, length: number): Uint8Array {
  const { tensor } = fields;
  if (dtype === "FLOAT" || dtype === "DOUBLE") {
    // A packed list of floats is laid out as raw data is, and may be too long to decode.
    const whole = message.packed(dtype === "FLOAT" ? tensor.floats : tensor.doubles);
    if (whole?.length === length) return whole;
  }
  const list = (): ArrayBufferView => {
    if (dtype === "FLOAT") return Float32Array.from(message.floats(tensor.floats));
    if (dtype === "DOUBLE") return Float64Array.from(message.doubles(tensor.doubles));
    if (dtype === "INT64") return Uint32Array.from(message.words(tensor.int64s));
    if (dtype === "UINT64") return Uint32Array.from(message.words(tensor.uint64s));
    if (dtype === "UINT32") return Uint32Array.from(message.integers(tensor.uint64s, false));
    const Narrow = bits === 32 ? Int32Array : bits === 16 ? Int16Array : Int8Array;
    return new Narrow(message.integers(tensor.int32s));
  };
  return new Uint8Array(list().buffer);
}

/** Where a constant's elements are; undefined if they do not fit its shape. */
export function storedData(
  message: Message,
  dtype: DataType,
  count: number,
): StoredData | undefined {
  const bits = elementBits[dtype];
  if (bits === undefined) return undefined;
  const length = Math.ceil((count * bits) / 8);
  if (isExternal(message) && length > 0) {
    const place = externalPlace(message);
    return isPossibleOffset(place.offset) ? { ...place, length } : undefined;
  }
  const bytes = message.bytes(fields.tensor.raw) ?? packedList(message, dtype, bits, length);
  return bytes.length === length ? { bytes } : undefined;
}
