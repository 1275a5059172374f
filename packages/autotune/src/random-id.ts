import { bytesToHex, randomBytes } from "@noble/hashes/utils";

/** A UUID of version 4. A page on plain HTTP has no `crypto.randomUUID`. */
export function randomId(): string {
  const digits = bytesToHex(randomBytes(15));
  return digits.replace(/(.{8})(.{4})(.{3})(.{3})(.{12})/, "$1-$2-4$3-8$4-$5");
}
