/**
 * A keeper holds the entries that pass the filter, at the address `$kept`. It defines `$startLine`,
 * `$keep` and `$finishLine`, after which the best k lie there in order.
 */

import { code } from "../../../source-text.js";
import { formulas } from "./formulas.js";

const { assign, integer, loop, when } = formulas;

export interface Keeper {
  readonly name: string;
  /** An expression for the number of entries it needs room for. */
  readonly capacity: string;
  readonly source: string;
  /** Cycles for each entry that a perfect limit would let pass. */
  cost(k: number): number;
}

function slot(formula: string): string {
  return `(i32.add (global.get $kept) (i32.shl ${integer(formula)} (i32.const 3)))`;
}

function entryAt(formula: string): string {
  return `(i64.load ${slot(formula)})`;
}

function put(formula: string, entry: string): string {
  return `(i64.store ${slot(formula)} ${entry})`;
}

function raiseLimitTo(formula: string): string {
  return `(call $raiseLimit (i32.load offset=4 ${slot(formula)}))`;
}

const heapSource = code`
  ;; Replaces the root of a heap whose root is its worst entry.
  (func $sink (param $entry i64) (param $size i32)
    (local $parent i32) (local $child i32) (local $sibling i32)
    (block $placed (loop $descend
      ${assign("child", "2 * parent + 1")}
      (br_if $placed ${integer("child >= size")})
      ${assign("sibling", "min(child + 1, size - 1)")}
      (local.set $child (i32.add (local.get $child)
        (i64.lt_s ${entryAt("sibling")} ${entryAt("child")})))
      (br_if $placed (i64.le_s (local.get $entry) ${entryAt("child")}))
      ${put("parent", entryAt("child"))}
      ${assign("parent", "child")}
      (br $descend)))
    ${put("parent", "(local.get $entry)")})

  (func $startLine (local $rank i32)
    ${loop("rank", { to: "k" }, put("rank", "(i64.const 0x8000000000000000)"))})

  (func $keep (param $entry i64)
    (call $sink (local.get $entry) (global.get $k))
    ${raiseLimitTo("0")})

  (func $finishLine (local $taken i32) (local $last i32) (local $worst i64)
    ${loop("taken", { from: 1, to: "k" }, [
      assign("last", "k - taken"),
      `(local.set $worst ${entryAt("0")})`,
      `(call $sink ${entryAt("last")} (local.get $last))`,
      put("last", "(local.get $worst)"),
    ])})`;

/** The limit is always the k-th best so far, so the fewest entries pass. It suits a small k. */
export const heap: Keeper = {
  name: "heap",
  capacity: "k",
  source: heapSource,
  cost: (k) => 60 + 21 * Math.log2(k + 1),
};

const bufferCapacity = "2 * k + 16";

const quickselectSource = code`
  (global $count (mut i32) (i32.const 0))
  (global $seed (mut i32) (i32.const 0))

  ;; Moves the entries that beat a random pivot before it, without a branch, and gives its slot.
  (func $partition (param $low i32) (param $high i32) (result i32)
    (local $next i32) (local $pivot i64) (local $entry i64)
    (global.set $seed (i32.add (i32.mul (global.get $seed) (i32.const 1664525)) (i32.const 1013904223)))
    (local.set $next (i32.add (local.get $low) (i32.rem_u
      (i32.rotl (global.get $seed) (i32.const 16)) ${integer("high - low")})))
    (local.set $pivot ${entryAt("next")})
    ${assign("high", "high - 1")}
    ${put("next", entryAt("high"))}
    ${loop("next", { from: "low", to: "high" }, [
      `(local.set $entry ${entryAt("next")})`,
      put("next", entryAt("low")),
      put("low", "(local.get $entry)"),
      "(local.set $low (i32.add (local.get $low) (i64.gt_s (local.get $entry) (local.get $pivot))))",
    ])}
    ${put("high", entryAt("low"))}
    ${put("low", "(local.get $pivot)")}
    (local.get $low))

  ;; Quicksort that leaves alone every part which lies wholly before rank \`first\` or from k on.
  (func $settle (param $low i32) (param $high i32) (param $first i32) (local $middle i32)
    (loop $rest
      ${when("low + 1 < high and low < k", [
        "(local.set $middle (call $partition (local.get $low) (local.get $high)))",
        when(
          "first < middle",
          "(call $settle (local.get $low) (local.get $middle) (local.get $first))",
        ),
        assign("low", "middle + 1"),
        "(br $rest)",
      ])}))

  (func $startLine
    (global.set $count (i32.const 0)))

  (func $keep (param $entry i64) (local $count i32)
    (local.set $count (global.get $count))
    ${put("count", "(local.get $entry)")}
    ${assign("count", "count + 1")}
    ${when(`count >= ${bufferCapacity}`, [
      `(call $settle (i32.const 0) (local.get $count) ${integer("k - 1")})`,
      raiseLimitTo("k - 1"),
      assign("count", "k"),
    ])}
    (global.set $count (local.get $count)))

  (func $finishLine
    (call $settle (i32.const 0) (global.get $count) (i32.const 0)))`;

/** Entries pile up, and the better half is selected now and then. Its cost does not grow with k. */
export const quickselect: Keeper = {
  name: "quickselect",
  capacity: `min(n, ${bufferCapacity})`,
  source: quickselectSource,
  cost: () => 135,
};
