import { decode } from "@msgpack/msgpack";
import { limits } from "./limits.js";

/** A library is a map, and no YAML text starts with one of a map's type bytes. */
export function isMessagePack(bytes: Uint8Array): boolean {
  const type = bytes[0] ?? 0;
  return (type >= 0x80 && type <= 0x8f) || type === 0xde || type === 0xdf;
}

/** For the type bytes from 0xc0 to 0xdf: the width of the length that follows, and of the rest. */
const lengthWidths = "00001241240000000000000001242424";
const fixedWidths = [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17];

/** The bytes of the value at a position, short of its children, and how many of those it has. */
function measure(bytes: Buffer, at: number): [width: number, children: number] {
  const type = bytes.readUInt8(at);
  if (type < 0x80 || type >= 0xe0) return [1, 0];
  if (type < 0xa0) return [1, (type & 0x0f) * (type < 0x90 ? 2 : 1)];
  if (type < 0xc0) return [1 + (type & 0x1f), 0];
  const width = Number(lengthWidths[type - 0xc0]);
  const length = width === 0 ? 0 : bytes.readUIntBE(at + 1, width);
  if (type >= 0xdc) return [1 + width, length * (type >= 0xde ? 2 : 1)];
  return [1 + width + length + (fixedWidths[type - 0xc0] ?? 0), 0];
}

/** The decoder allocates whatever a list claims to hold, at any depth, so the claims come first. */
function checkClaims(bytes: Buffer): void {
  const owed = [1];
  let [at, values] = [0, 0];
  while (owed.length > 0) {
    const count = owed.pop() as number;
    if (count === 0) continue;
    if (at + count > bytes.length) throw new Error("it is cut short");
    const [width, children] = measure(bytes, at);
    at += width;
    values += children;
    if (values > limits.values) throw new Error(`it holds over ${limits.values} values`);
    if (owed.push(count - 1, children) > limits.nesting + 2) {
      throw new Error(`it nests more than ${limits.nesting} deep`);
    }
  }
}

export function decodeMessagePack(bytes: Buffer): unknown {
  checkClaims(bytes);
  return decode(bytes);
}
