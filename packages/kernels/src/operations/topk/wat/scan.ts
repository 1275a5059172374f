/**
 * The threshold filter. It walks a line in order and hands `$keep` each entry whose key exceeds
 * `$limit`, which the keeper raises as it learns what the k-th best is at least.
 */

import { code, times } from "../../../source-text.js";
import { formulas } from "./formulas.js";
import { addressOf, type Format, keyLocals, setKey, setKeys } from "./keys.js";

const { assign, loop, when } = formulas;

/** A block's values are rejected by a single test, and fit one word as bits. */
const blockVectors = 4;
const blockBytes = 16 * blockVectors;

const raiseLimit = code`
  (func $raiseLimit (param $key i32)
    (global.set $limit (select (local.get $key) (global.get $limit)
      (i32.gt_s (local.get $key) (global.get $limit)))))`;

function scout(format: Format): string {
  return code`
    ;; In a rising line every value is the best so far, so after many such we look ahead: first at
    ;; the end, then at well-spread places. The least of any k values bounds the k-th best.
    (func $scout (param $from i32)
      (local $index i32) (local $end i32) (local $least i32) ${keyLocals}
      (global.set $patience (i32.add (i32.shl (global.get $k) (i32.const 2)) (i32.const 16)))
      ${assign("end", "n - min(n, from + k)")}
      (local.set $end (i32.sub (global.get $n) (i32.wrap_i64 (i64.shr_u
        (i64.mul (i64.extend_i32_u (local.get $end)) (i64.extend_i32_u (global.get $place)))
        (i64.const 32)))))
      (global.set $place (i32.add (global.get $place) (i32.const 0x9e3779b9)))
      (local.set $least (i32.const 0x7fffffff))
      ${loop("index", { from: "end - k", to: "end" }, [
        setKey(format),
        "(local.set $least (select (local.get $key) (local.get $least)",
        "  (i32.lt_s (local.get $key) (local.get $least))))",
      ])}
      (call $raiseLimit (i32.sub (local.get $least) (i32.const 1))))`;
}

/** Keeps the value at `$index` if it exceeds the limit. */
function offer(format: Format): string {
  return code`
    ${setKey(format)}
    (if (i32.gt_s (local.get $key) (global.get $limit)) (then
      (call $keep (i64.or
        (i64.shl (i64.extend_i32_u (local.get $key)) (i64.const 32))
        (i64.extend_i32_u (i32.xor (local.get $index) (i32.const -1)))))
      (global.set $patience (i32.sub (global.get $patience) (i32.const 1)))
      (if (i32.eqz (global.get $patience)) (then (call $scout (local.get $index))))))`;
}

function nextBlock(format: Format): string {
  const { shape, bytes } = format;
  const constants = ["limit", "flip", "magnitudeMask", "infinity", "nanKey"];
  const keys = times(blockVectors, (vector) => `keys${vector}`);
  const exceeds = (vector: string): string => `(${shape}.gt_s ${vector} (local.get $limit))`;
  const vectors = keys.map((name) => `(local.get $${name})`);
  const greatest = vectors.reduce((a, b) => `(${shape}.max_s ${a} ${b})`);
  const hits = vectors.map(
    (vector, index) =>
      `(i32.shl (${shape}.bitmask ${exceeds(vector)}) (i32.const ${(index * 16) / bytes}))`,
  );
  return code`
    ;; The first block with values over the limit, and a bit for each of them. It calls nothing,
    ;; so that its constants stay in registers.
    (func $nextBlock (param $address i32) (param $end i32) (result i32 i32)
      ${[...constants, "bits", "magnitude", ...keys].map((name) => `(local $${name} v128)`)}
      ${constants.map((name) => `(local.set $${name} (${shape}.splat (global.get $${name})))`)}
      ${loop("address", { from: "address", to: "end", by: blockBytes }, [
        keys.map((name, vector) => setKeys(format, name, 16 * vector)),
        code`
          (if (v128.any_true ${exceeds(greatest)}) (then
            (local.get $address)
            ${hits.map((bits, index) => (index === 0 ? bits : `${bits} i32.or`))}
            return))`,
      ])}
      (local.get $end) (i32.const 0))`;
}

function scanLine(format: Format): string {
  const { bytes, magnitudeMask } = format;
  const blockLength = blockBytes / bytes;
  const eachHit = code`
    (loop $hits
      (local.set $index (i32.add (i32.ctz (local.get $hits))
        (i32.div_u (i32.sub (local.get $address) (global.get $line)) (i32.const ${bytes}))))
      ${offer(format)}
      (br_if $hits (local.tee $hits
        (i32.and (local.get $hits) (i32.sub (local.get $hits) (i32.const 1))))))`;
  return code`
    (func $scanLine
      (local $index i32) (local $address i32) (local $end i32) (local $hits i32)
      (local $inBlocks i32) ${keyLocals}
      (global.set $limit (i32.const ${-magnitudeMask}))
      (global.set $patience (i32.add (global.get $k) (i32.const 16)))
      (global.set $place (i32.const 0))
      (if (i32.eq (global.get $stride) (i32.const ${bytes})) (then
        ${assign("inBlocks", `n - n % ${blockLength}`)}))
      (local.set $end ${addressOf("(local.get $inBlocks)")})
      (local.set $address (global.get $line))
      (loop $blocks
        (call $nextBlock (local.get $address) (local.get $end))
        local.set $hits
        local.set $address
        ${when("hits", [eachHit, assign("address", `address + ${blockBytes}`), "(br $blocks)"])})
      ${loop("index", { from: "inBlocks", to: "n" }, offer(format))})`;
}

export function scanning(format: Format): string {
  const constants = {
    magnitudeMask: format.magnitudeMask,
    infinity: format.infinity,
    nanKey: format.infinity + 1,
  };
  return code`
    ${["limit", "patience", "place"].map((name) => `(global $${name} (mut i32) (i32.const 0))`)}
    ;; Mutable, or the engine would rebuild their vectors in every turn of the loop.
    ${Object.entries(constants).map(
      ([name, value]) => `(global $${name} (mut i32) (i32.const 0x${value.toString(16)}))`,
    )}

    ${[raiseLimit, scout(format), nextBlock(format), scanLine(format)].join("\n\n")}`;
}
