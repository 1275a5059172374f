/** NumPy's `.npy` files. */
import type { DataType, Tensor } from "@kernelpick/inference";
import type { GivenArray } from "@kernelpick/inference/timing";
import { decodeAs } from "@kernelpick/kernels";
import { UsageError } from "../usage-error.js";

const magic = Buffer.from("\x93NUMPY", "latin1");

const arrays = {
  f8: Float64Array,
  f4: Float32Array,
  f2: Uint16Array,
  i8: BigInt64Array,
  i4: Int32Array,
  i2: Int16Array,
  i1: Int8Array,
  u8: BigUint64Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
  b1: Uint8Array,
};

/** NumPy has no bfloat16 and no 4-bit types. */
const codes: Partial<Record<DataType, keyof typeof arrays>> = {
  float32: "f4",
  float16: "f2",
  int64: "i8",
  int32: "i4",
  int16: "i2",
  int8: "i1",
  uint64: "u8",
  uint32: "u4",
  uint16: "u2",
  uint8: "u1",
  bool: "b1",
};

export function parseNpy(file: Buffer): GivenArray {
  if (file.length < 12 || !file.subarray(0, magic.length).equals(magic)) {
    const isArchive = file.toString("latin1", 0, 2) === "PK";
    throw new UsageError(isArchive ? "it is an archive; save one array" : "it is no .npy file");
  }
  const [start, length] = file[6] === 1 ? [10, file.readUInt16LE(8)] : [12, file.readUInt32LE(8)];
  const header = file.toString("latin1", start, start + length);
  const [, order, code = ""] = /'descr':\s*'([<>|=])(\w+)'/.exec(header) ?? [];
  const [, shape] = /'shape':\s*\(((?:\s*\d+L?\s*,?)*)\)/.exec(header.slice(0, 2 ** 12)) ?? [];
  if (shape === undefined) throw new UsageError("its header is damaged");
  if (!Object.hasOwn(arrays, code)) throw new UsageError("it holds no plain numbers");

  const array = arrays[code as keyof typeof arrays];
  const dims = (shape.match(/\d+/g) ?? []).map(Number);
  const width = array.BYTES_PER_ELEMENT;
  const needed = dims.reduce((bytes, extent) => bytes * extent, width);
  const data = new Uint8Array(file.subarray(start + length));
  if (data.length !== needed) {
    throw new UsageError(`its shape takes ${needed} bytes, and it has ${data.length}`);
  }
  for (let at = 0; order === ">" && at < needed; at += width)
    data.subarray(at, at + width).reverse();
  const values = code === "f2" ? decodeAs("f16", data) : new array(data.buffer);
  return { dims, values: /'fortran_order':\s*True/.test(header) ? rowMajor(values, dims) : values };
}

function rowMajor(values: GivenArray["values"], dims: readonly number[]): GivenArray["values"] {
  return Array.from({ length: values.length }, (_, position) => {
    let [rest, index] = [position, 0];
    for (const extent of dims.toReversed()) {
      index = index * extent + (rest % extent);
      rest = Math.floor(rest / extent);
    }
    return values[index] as number | bigint;
  });
}

/** bfloat16 is widened to float32. */
export function formatNpy({ type, dims, data }: Tensor): Buffer {
  const stored = type === "bfloat16" ? Float32Array.from(decodeAs("bf16", data)) : data;
  const code = type === "bfloat16" ? "f4" : codes[type];
  if (!code) throw new UsageError(`NumPy has no type for ${type}`);
  const shape = dims.length === 1 ? `${dims[0]},` : dims.join(", ");
  const fields = `{'descr': '<${code}', 'fortran_order': False, 'shape': (${shape}), }`;
  // The data starts at a multiple of 64 bytes.
  const header = `${fields.padEnd(64 * Math.ceil((fields.length + 11) / 64) - 11)}\n`;
  return Buffer.concat([
    magic,
    Uint8Array.of(1, 0, header.length % 256, header.length >> 8),
    Buffer.from(header),
    new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength),
  ]);
}
