/** WGSL's arrays hold 32-bit words, so elements of other widths go through generated functions. */
import { tensorTypeBits } from "@kernelpick/problem-key";
import { code, times } from "../../../source-text.js";
import type { ShaderPart } from "../../wgsl/bindings.js";
import { type Buffer, extendsSign } from "../dialect.js";
import { bound, level, type Printed } from "./infix.js";

/** An array's element, and the bodies of the functions that move the lanes from `at` on. */
interface Format {
  readonly element: string;
  readonly load: string;
  readonly store: string;
}

/** The 4-bit types are read as bytes. */
function bitsOf({ type }: Buffer): number {
  return Math.max(8, tensorTypeBits[type]);
}

function functionName(verb: string, { name }: Buffer): string {
  return `${verb}${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}

function elementAt({ name, lanes }: Buffer, index: Printed): string {
  return `${name}[${lanes > 1 ? `${bound(index, level.prefix)} >> 2` : index.text}]`;
}

export function loadText(buffer: Buffer, index: Printed): string {
  if (bitsOf(buffer) === 32) return elementAt(buffer, index);
  return `${functionName("load", buffer)}(${index.text})`;
}

export function storeText(buffer: Buffer, index: Printed, value: string): string {
  if (bitsOf(buffer) === 32) return `${elementAt(buffer, index)} = ${value};`;
  return `${functionName("store", buffer)}(${index.text}, ${value});`;
}

export function bufferPart(buffer: Buffer): ShaderPart {
  const { name, type, lanes, isWritten, isRead } = buffer;
  const letter = type === "f32" ? "f" : "i";
  const value = lanes > 1 ? `vec4${letter}` : `${letter}32`;
  const binding = { name, element: value, writable: isWritten, argument: { buffer: name } };
  const bits = bitsOf(buffer);
  if (bits === 32) return { bindings: [binding], source: "" };
  const format = bits === 64 ? lowWords : lanes > 1 ? packedLanes : packedScalars;
  const { element, load, store } = format(buffer);
  const loader = code`
    fn ${functionName("load", buffer)}(at: i32) -> ${value} {
      ${load}
    }`;
  const storer = code`
    fn ${functionName("store", buffer)}(at: i32, value: ${value}) {
      ${store}
    }`;
  const source = code`${[isRead && loader, isWritten && storer]}`;
  return { bindings: [{ ...binding, element }], source };
}

/** A 64-bit integer is read as its low word, and written with that word's sign. */
function lowWords({ name, lanes }: Buffer): Format {
  if (lanes === 1) {
    const store = `${name}[at] = vec2i(value, value >> 31);`;
    return { element: "vec2i", load: `return ${name}[at].x;`, store };
  }
  const pair = (half: number): string => `${name}[(at >> 1)${half ? " + 1" : ""}]`;
  return {
    element: "vec4i",
    load: `return vec4i(${pair(0)}.xz, ${pair(1)}.xz);`,
    store: code`${["xxyy", "zzww"].map((picked, half) => `${pair(half)} = value.${picked} >> vec4u(0, 31, 0, 31);`)}`,
  };
}

/** Four elements fill one word or two. */
function packedLanes(buffer: Buffer): Format {
  const [slot, bits] = [`${buffer.name}[at >> 2]`, bitsOf(buffer)];
  const shifts = `vec4u(${times(4, (lane) => (lane * bits) % 32).join(", ")})`;
  const spread = bits === 8 ? `vec4u(${slot})` : `${slot}.xxyy`;
  const joined = bits === 8 ? "parts.x | parts.y | parts.z | parts.w" : "parts.xz | parts.yw";
  return {
    element: bits === 8 ? "u32" : "vec2u",
    load: `return ${extracted(buffer, "vec4i", `${spread} >> ${shifts}`, "0")};`,
    store: code`
      let parts = extractBits(vec4u(value), 0, ${bits}) << ${shifts};
      ${slot} = ${joined};`,
  };
}

/** The rest of an element's word may be another thread's, so it is changed atomically. */
function packedScalars(buffer: Buffer): Format {
  const bits = bitsOf(buffer);
  const slot = `${buffer.name}[at >> ${Math.log2(32 / bits)}]`;
  const shift = `u32(at & ${32 / bits - 1}) * ${bits}`;
  const word = buffer.isWritten ? `atomicLoad(&${slot})` : slot;
  return {
    element: buffer.isWritten ? "atomic<u32>" : "u32",
    load: `return ${extracted(buffer, "i32", word, shift)};`,
    store: code`
      let shift = ${shift};
      atomicAnd(&${slot}, ~(0x${"f".repeat(bits / 4)}u << shift));
      atomicOr(&${slot}, extractBits(u32(value), 0, ${bits}) << shift);`,
  };
}

/** `extractBits` extends the sign of a signed word. */
function extracted(buffer: Buffer, signed: string, word: string, shift: string): string {
  const field = `${shift}, ${bitsOf(buffer)}`;
  if (extendsSign(buffer.type)) return `extractBits(${signed}(${word}), ${field})`;
  return `${signed}(extractBits(${word}, ${field}))`;
}
