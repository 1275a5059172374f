import type { BufferRange } from "@kernelpick/gpu-backend";
import type { StorageType } from "@kernelpick/kernels";
import { storageBytes } from "@kernelpick/kernels/core";
import type { Backend } from "../backend/backend.js";
import { CallError } from "../call-error.js";
import type { NumberArray } from "../calls.js";
import { isSlice } from "../operations/operation.js";
import type { Place } from "./shape.js";

/** Where one of a call's operands lies. A rehearsal's may have neither a range nor an array. */
export interface Home {
  readonly place: Place;
  readonly range?: BufferRange;
  /** The caller's array, and the operand's bytes in it. */
  readonly host?: { readonly array: NumberArray; readonly view: Uint8Array };
}

const arrayTypes = {
  u8: Uint8Array,
  i8: Int8Array,
  f8: Uint8Array,
  f16: Uint16Array,
  bf16: Uint16Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  f64: Float64Array,
};

/** The arrays that will do besides those above. */
const otherArrays: Partial<Record<StorageType, string>> = {
  f16: "Float16Array",
  i32: "Uint32Array",
};

/** Finds an operand in what the caller gave for it. An output that was left out gets a new array. */
export function locate(place: Place, given: unknown, backend: Backend): Home {
  const { label, type, length, access, whyNeeded } = place;
  if (given === undefined && access !== "write") {
    throw new CallError(`operand ${label} is missing${whyNeeded ? `, and ${whyNeeded}` : ""}`);
  }
  if (given === undefined) return inArray(place, new arrayTypes[type](length), 0, backend);

  const slice = isSlice(given) ? given : { data: given };
  const { data, offset = 0 } = slice;
  const stray = Object.keys(slice).find((field) => field !== "data" && field !== "offset");
  if (stray) throw new CallError(`operand ${label} takes data and offset, and has no ${stray}`);
  if (typeof offset !== "number" || !Number.isSafeInteger(offset) || offset < 0) {
    throw new CallError(`operand ${label} needs a whole offset of at least 0, not ${offset}`);
  }
  if (ArrayBuffer.isView(data)) return inArray(place, data, offset, backend);

  const buffer = backend.bufferOf(Object(data));
  if (typeof buffer === "string") throw new CallError(`operand ${label} ${buffer}`);
  const start = checkedStart(place, offset, buffer.bytes);
  return { place, range: { buffer, offset: start, bytes: place.bytes } };
}

function inArray(place: Place, data: ArrayBufferView, offset: number, backend: Backend): Home {
  const { label, type, bytes } = place;
  const [kind, wanted] = [Reflect.get(data, Symbol.toStringTag), arrayTypes[type].name];
  if (kind !== wanted && kind !== otherArrays[type]) {
    throw new CallError(`operand ${label} is of type ${type}, so it takes ${wanted}, not ${kind}`);
  }
  const start = checkedStart(place, offset, data.byteLength);
  const { bufferBytes } = backend.device.info.limits;
  if (bytes > bufferBytes) {
    throw new CallError(`operand ${label} has ${bytes} bytes; a buffer here holds ${bufferBytes}`);
  }
  const view = new Uint8Array(data.buffer, data.byteOffset + start, bytes);
  return { place, host: { array: data as NumberArray, view } };
}

/** The operand's first byte. One without elements is not looked for. */
function checkedStart({ label, type, length, bytes }: Place, offset: number, held: number): number {
  if (length === 0) return 0;
  const start = offset * storageBytes[type];
  if (start + bytes <= held) return start;
  const needed = `${length} elements of ${type}${offset > 0 ? ` from offset ${offset}` : ""}`;
  throw new CallError(
    `operand ${label} is too small: ${needed} take ${start + bytes} bytes, and it has ${held}`,
  );
}
