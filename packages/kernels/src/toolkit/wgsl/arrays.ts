/**
 * Buffers as WGSL arrays. An array is read and written through generated functions,
 * which hide how its elements are stored and how many bindings it is spread over.
 */
import type { ElementType } from "@kernelpick/problem-key";
import { code, times } from "../../source-text.js";
import { storageOf } from "../../storage.js";
import type { Binding, ShaderPart } from "./bindings.js";

/** The size of one window. A binding's offset must be a multiple of 256. */
export const windowBytes = "(device.limits.bindingBytes // 256 * 256)";

/** How a kernel's floats are stored. */
export interface Encoding {
  readonly type: ElementType;
  /** Whether f16 is WGSL's own type. Otherwise it is unpacked from words, which any device can do. */
  readonly shaderF16?: boolean;
}

/** A buffer, and how it is bound. */
export interface Storage {
  readonly buffer: string;
  readonly writable?: boolean;
  /** An expression for the bytes to bind, if not all. Needed with several windows. */
  readonly bytes?: string;
  /** How many bindings it is spread over, when it may be too large for one. */
  readonly windows?: number;
}

/** With the buffer `a`, the functions are `loadA`, `decodeA` and `storeA`. */
export interface NumberArray extends Encoding, Storage {
  /** Whether an index, a multiple of 4, names four elements rather than one. */
  readonly vectors: boolean;
}

/** How elements are stored. `bits` is a stored element, and `value` one of f32. */
interface Format {
  readonly element: string;
  readonly decoded: string;
  readonly encoded: string;
}

/**
 * `loadX(index)` gives a `RawX`, which `decodeX` turns into f32. They are two steps so that a kernel
 * can start a load long before it needs the value. `storeX(index, value)` encodes. The
 * 16-bit types expect {@link pairFunctions}.
 */
export function numberArray(options: NumberArray): ShaderPart {
  const { buffer, vectors, writable = false } = options;
  const type = storageOf(options.type);
  const isNative = type === "f32" || (type === "f16" && options.shaderF16);
  if (!isNative && !vectors) return halfWordArray(options);
  const value = vectors ? "vec4f" : "f32";
  const { element, decoded, encoded } = isNative ? nativeFormat(type, vectors) : packedQuads;
  const { bindings, access } = windowed(options, element);
  const name = capitalise(buffer);
  const slot = vectors ? "index / 4" : "index";
  const source = code`
    alias Raw${name} = ${element};
    fn decode${name}(bits: Raw${name}) -> ${value} { return ${decoded}; }
    fn load${name}(index: u32) -> Raw${name} {
      ${access(slot, (place) => `return ${place};`)}
    }
    ${
      writable &&
      code`
        fn store${name}(index: u32, value: ${value}) {
          ${access(slot, (place) => `${place} = ${encoded};`)}
        }`
    }`;
  return { bindings, source };
}

function nativeFormat(type: string, vectors: boolean): Format {
  const [element, value] = vectors ? [`vec4${type === "f16" ? "h" : "f"}`, "vec4f"] : [type, "f32"];
  if (type === "f32") return { element, decoded: "bits", encoded: "value" };
  return { element, decoded: `${value}(bits)`, encoded: `${element}(value)` };
}

const packedQuads: Format = {
  element: "vec2u",
  decoded: "vec4f(unpackPair(bits.x), unpackPair(bits.y))",
  encoded: "vec2u(packPair(value.xy), packPair(value.zw))",
};

/** Single 16-bit elements, two to a word. The other half of a word may be another thread's. */
function halfWordArray(storage: Storage): ShaderPart {
  const { buffer, writable = false } = storage;
  const { bindings, access } = windowed(storage, writable ? "atomic<u32>" : "u32");
  const name = capitalise(buffer);
  const word = (place: string): string => (writable ? `atomicLoad(&${place})` : place);
  const replace = (place: string): string =>
    `atomicAnd(&${place}, ~(0xffffu << shift)); atomicOr(&${place}, bits << shift);`;
  const source = code`
    alias Raw${name} = f32;
    fn decode${name}(bits: Raw${name}) -> f32 { return bits; }
    fn load${name}(index: u32) -> Raw${name} {
      let shift = 16 * (index % 2);
      ${access("index / 2", (place) => `return unpackPair(${word(place)} >> shift).x;`)}
    }
    ${
      writable &&
      code`
        fn store${name}(index: u32, value: f32) {
          let shift = 16 * (index % 2);
          let bits = packPair(vec2f(value, 0));
          ${access("index / 2", replace)}
        }`
    }`;
  return { bindings, source };
}

/** Conversions between two 16-bit numbers in a word and f32, where the encoding needs them. */
export function pairFunctions({ type, shaderF16 }: Encoding): string {
  if (type === "f16" && !shaderF16) {
    return code`
      fn unpackPair(word: u32) -> vec2f { return unpack2x16float(word); }
      fn packPair(pair: vec2f) -> u32 { return pack2x16float(pair); }`;
  }
  if (type !== "bf16") return "";
  return code`
    fn unpackPair(word: u32) -> vec2f { return bitcast<vec2f>(vec2u(word << 16, word & 0xffff0000)); }

    // Rounds to nearest, ties to even. A NaN would carry into its sign, so it is kept apart.
    fn packPair(pair: vec2f) -> u32 {
      let bits = bitcast<vec2u>(pair);
      let rounded = (bits + 0x7fff + (bits >> vec2u(16)) % 2) >> vec2u(16);
      let halves = select(rounded, vec2u(0x7fc0), (bits & vec2u(0x7fffffff)) > vec2u(0x7f800000));
      return halves.x | (halves.y << 16);
    }`;
}

/** A buffer's bindings, and a way to write a statement about the array element at a slot. */
export function windowed(
  { buffer, writable = false, bytes, windows: count = 1 }: Storage,
  element: string,
): { bindings: Binding[]; access(slot: string, use: (place: string) => string): string } {
  if (count === 1) {
    return {
      bindings: [
        { name: buffer, element, writable, argument: { buffer, ...(bytes && { bytes }) } },
      ],
      access: (slot, use) => use(`${buffer}[${slot}]`),
    };
  }
  const bindings = times(count, (window) => {
    // A window past the matrix's end is bound empty.
    const start = `${window} * ${windowBytes}`;
    const argument = {
      buffer,
      offsetBytes: `${start} if ${bytes} > ${start} else 0`,
      bytes: `max(0, min(${windowBytes}, ${bytes} - ${start}))`,
    };
    return { name: `${buffer}${window}`, element, writable, argument };
  });
  const access = (slot: string, use: (place: string) => string): string => {
    const branches = bindings.map(({ name }, window) => {
      const test = window < count - 1 ? `if (slot < ${window + 1} * span) ` : "";
      return `${test}{ ${use(`${name}[slot${window ? ` - ${window} * span` : ""}]`)} }`;
    });
    return code`
      let slot = ${slot};
      let span = arrayLength(&${buffer}0);
      ${branches.join("\nelse ")}`;
  };
  return { bindings, access };
}

function capitalise(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
