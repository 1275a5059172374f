/**
 * A value becomes a signed integer key that is greater the better it is. An entry is 64 bits: the
 * key, and under it the complement of the index, so that entries compare as integers and never tie.
 */
import { code } from "../../../source-text.js";
import { storageBytes } from "../../../storage.js";
import { infinityBits, type ValueType } from "../operands.js";

/** How a type's bits are handled. */
export interface Format {
  readonly bytes: number;
  /** The shape of a vector of them. */
  readonly shape: "i32x4" | "i16x8";
  readonly load: string;
  readonly store: string;
  readonly magnitudeMask: number;
  readonly infinity: number;
}

export function formatOf(type: ValueType): Format {
  const common = { bytes: storageBytes[type], infinity: infinityBits[type] };
  return type === "f32"
    ? { ...common, shape: "i32x4", load: "load", store: "store", magnitudeMask: 0x7fffffff }
    : { ...common, shape: "i16x8", load: "load16_s", store: "store16", magnitudeMask: 0x7fff };
}

export function addressOf(index: string): string {
  return `(i32.add (global.get $line) (i32.mul ${index} (global.get $stride)))`;
}

/** Sets `$key` to that of the value at `$index`, using `$bits` and `$magnitude`. */
export function setKey({ load, magnitudeMask, infinity }: Format): string {
  return code`
    (local.set $bits (i32.${load} ${addressOf("(local.get $index)")}))
    (local.set $magnitude (i32.and (local.get $bits) (i32.const ${magnitudeMask})))
    (local.set $bits (i32.shr_s (local.get $bits) (i32.const 31)))
    (local.set $key (i32.xor (global.get $flip) (select
      (i32.const ${infinity + 1})
      (i32.sub (i32.xor (local.get $magnitude) (local.get $bits)) (local.get $bits))
      (i32.gt_s (local.get $magnitude) (i32.const ${infinity})))))`;
}

export const keyLocals = "(local $bits i32) (local $magnitude i32) (local $key i32)";

/** The same keys for a vector of values, using `$bits` and `$magnitude`, and the splat constants. */
export function setKeys({ shape, bytes }: Format, keys: string, offset: number): string {
  return code`
    (local.set $bits (v128.load offset=${offset} (local.get $address)))
    (local.set $magnitude (v128.and (local.get $bits) (local.get $magnitudeMask)))
    (local.set $bits (${shape}.shr_s (local.get $bits) (i32.const ${8 * bytes - 1})))
    (local.set $${keys} (v128.xor (local.get $flip) (v128.bitselect
      (local.get $nanKey)
      (${shape}.sub (v128.xor (local.get $magnitude) (local.get $bits)) (local.get $bits))
      (${shape}.gt_s (local.get $magnitude) (local.get $infinity)))))`;
}
