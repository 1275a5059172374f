import { type DataType, elementBits } from "./data-type.js";

export function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

export const fromBrainFloat = (bits: number): number =>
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

export const isReadable = (dtype: DataType): boolean => Object.hasOwn(rawReaders, dtype);

/** The numbers that packed, little-endian bytes hold; none if the type's values are not followed. */
export function rawValues(dtype: DataType, bytes: Uint8Array): number[] {
  const [read, width] = [rawReaders[dtype], (elementBits[dtype] ?? 0) / 8];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return read
    ? Array.from({ length: bytes.length / width }, (_, index) => read(view, index * width))
    : [];
}

/** The number with the fewest digits that is the same float32, whose 0.1 otherwise prints with 17. */
export function shortestDecimal(value: number): number {
  const candidates = Array.from({ length: 9 }, (_, index) => Number(value.toPrecision(index + 1)));
  return candidates.find((candidate) => Math.fround(candidate) === value) ?? value;
}
