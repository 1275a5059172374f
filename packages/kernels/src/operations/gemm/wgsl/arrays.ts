/**
 * The problem's buffers as WGSL arrays. An array is read and written through generated functions,
 * which hide how its elements are stored and how many bindings it is spread over.
 */
import type { BufferArgument } from "../../../kernel.js";
import { code, times } from "../../../source-text.js";
import { storageOf } from "../operands.js";
import { bytesOf, type Matrix, type Signature, windowBytes, windowsOf } from "./signature.js";

/** A storage variable, and the launch argument that fills it. */
export interface Binding {
  readonly name: string;
  readonly element: string;
  readonly writable?: boolean;
  readonly argument: BufferArgument;
}

/** A part of a shader: the variables that it binds, and its declarations. */
export interface Piece {
  readonly bindings: readonly Binding[];
  readonly source: string;
}

interface ArrayOptions {
  /** The buffer's name. With `a`, the functions are `loadA`, `decodeA` and `storeA`. */
  readonly buffer: string;
  /** Whether an index, a multiple of 4, names four elements rather than one. */
  readonly vectors: boolean;
  readonly writable?: boolean;
}

/** How elements are stored. `bits` is a stored element, and `value` one of f32. */
interface Format {
  readonly element: string;
  readonly decoded: string;
  readonly encoded: string;
}

/**
 * `loadX(index)` gives a `RawX`, which `decodeX` turns into f32. They are two steps so that a kernel
 * can start a load long before it needs the value. `storeX(index, value)` encodes.
 */
export function numberArray(signature: Signature, options: ArrayOptions): Piece {
  const { buffer, vectors, writable = false } = options;
  const type = storageOf(buffer === "c" || buffer === "bias" ? signature.typeC : signature.type);
  const isNative = type === "f32" || (type === "f16" && signature.shaderF16);
  if (!isNative && !vectors) return halfWordArray(signature, options);
  const value = vectors ? "vec4f" : "f32";
  const { element, decoded, encoded } = isNative ? nativeFormat(type, vectors) : packedQuads;
  const { bindings, access } = windowed(signature, buffer, element, writable);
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
function halfWordArray(signature: Signature, { buffer, writable = false }: ArrayOptions): Piece {
  const { bindings, access } = windowed(
    signature,
    buffer,
    writable ? "atomic<u32>" : "u32",
    writable,
  );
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

/** Conversions between two 16-bit numbers in a word and f32, where the signature needs them. */
export function pairFunctions({ type, shaderF16 }: Signature): string {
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

const matrixOf: Readonly<Record<string, Matrix>> = { a: "A", b: "B", c: "C" };

/** A buffer's bindings, and a way to write a statement about the array element at a slot. */
export function windowed(
  signature: Signature,
  buffer: string,
  element: string,
  writable: boolean,
): { bindings: Binding[]; access(slot: string, use: (place: string) => string): string } {
  const matrix = matrixOf[buffer];
  const count = matrix ? windowsOf(signature, matrix) : 1;
  const bytes = matrix && bytesOf(signature, matrix);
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
