import { bytesToHex, randomBytes } from "@noble/hashes/utils";

/** Random bytes in hexadecimal. A page on plain HTTP has no `crypto.randomUUID`. */
export function randomId(bytes = 16): string {
  return bytesToHex(randomBytes(bytes));
}
