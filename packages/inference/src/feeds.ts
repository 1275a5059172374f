/** Checks what a caller feeds. Shapes are checked later, as the model's symbols are bound. */
import type { TensorType } from "@kernelpick/problem-key";
import { bytesFor, bytesOf, dataTypes, product } from "./data-types.js";
import { DeviceValue, type Dims, release, type Value } from "./device/values.js";
import { deviceBufferOf, KeptTensor, type Owner } from "./device-tensor.js";
import { SessionError } from "./errors.js";
import type { Feeds, TensorDeclaration } from "./session.js";
import type { BufferTensor, Feed, Tensor } from "./tensor.js";

export interface Input {
  readonly type: TensorType;
  readonly declaration: TensorDeclaration;
}

/** The arrays that will do besides each type's own. */
const otherArrays: Partial<Record<TensorType, string>> = {
  f16: "Float16Array",
  u8: "Uint8ClampedArray",
  i4: "Uint8Array",
};

/** The values are the caller's to release. */
export function takeFeeds(
  feeds: Feeds,
  inputs: readonly Input[],
  owner: Owner,
): Map<string, Value> {
  const names = inputs.map(({ declaration }) => declaration.name);
  const stray = Object.keys(feeds ?? {}).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new SessionError(`the model has no input "${stray}"; it has ${names.join(", ")}`);
  }
  const values = new Map<string, Value>();
  for (const { type, declaration } of inputs) {
    const { name, shape } = declaration;
    const value = take(Object.hasOwn(feeds ?? {}, name) ? feeds[name] : undefined, type, owner);
    if (typeof value === "string") {
      for (const taken of values.values()) release(taken);
      const expected = `${declaration.type} [${shape.join(", ")}]`;
      throw new SessionError(`input "${name}" ${value}; the model takes ${expected}`);
    }
    values.set(name, value);
  }
  return values;
}

/** The value, or what is wrong with it. */
function take(feed: Feed | undefined, type: TensorType, owner: Owner): Value | string {
  if (feed === undefined) return "is missing";
  if (typeof feed?.type !== "string" || !Array.isArray(feed.dims)) {
    return "must be a tensor, { type, dims, data }";
  }
  if (feed.type !== dataTypes[type].name) return `is of type ${feed.type}`;
  if (feed instanceof KeptTensor) return feed.shareWith(owner);
  const dims = [...feed.dims];
  if (!dims.every((extent) => Number.isSafeInteger(extent) && extent >= 0)) {
    return `has the impossible dims [${dims.map(String).join(", ")}]`;
  }
  if ("buffer" in feed) return inBuffer(feed, type, dims, owner);
  return onHost(feed as Tensor, type, dims, owner);
}

function onHost({ data }: Tensor, type: TensorType, dims: Dims, { device }: Owner): Value | string {
  const wanted = dataTypes[type].array.name;
  const kind = ArrayBuffer.isView(data) ? data[Symbol.toStringTag] : "";
  if (kind !== wanted && kind !== otherArrays[type]) {
    return `needs its data in a ${wanted}${kind && `, not a ${kind}`}`;
  }
  if (data.byteLength !== bytesFor(type, product(dims))) {
    return `has ${data.length} values, but its dims [${dims.join(", ")}] make ${product(dims)}`;
  }
  const wide = device.info.language === "wgsl" ? beyondInt32(type, data) : undefined;
  if (wide !== undefined) return `holds ${wide}, but WebGPU computes integers in 32 bits`;
  const bytes = bytesOf(data);
  // Kernels count on a true value being 1.
  return { type, dims, bytes: type === "bool" ? bytes.map((byte) => (byte ? 1 : 0)) : bytes };
}

function beyondInt32(type: TensorType, data: Tensor["data"]): number | bigint | undefined {
  if (type !== "i64" && type !== "u64" && type !== "u32") return undefined;
  for (const value of data) if (value >= 2 ** 31 || value < -(2 ** 31)) return value;
  return undefined;
}

function inBuffer(feed: BufferTensor, type: TensorType, dims: Dims, owner: Owner): Value | string {
  const given: object = Object(feed.buffer);
  const isOurs = "mapState" in given ? owner.device.info.backend === "webgpu" : "bytes" in given;
  if (!isOurs) return `has no buffer of this ${owner.device.info.backend} device`;
  const buffer = deviceBufferOf(feed.buffer);
  const needed = bytesFor(type, product(dims));
  if (buffer.bytes < needed) return `takes ${needed} bytes, and its buffer has ${buffer.bytes}`;
  return new DeviceValue({ buffer, values: new Set(), isBorrowed: true, free() {} }, type, dims);
}
