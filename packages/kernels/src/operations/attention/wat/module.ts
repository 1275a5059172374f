/** What both WebAssembly kernels share: the loops over blocks of rows and tiles of keys, and the masks. */
import type { KernelCode, LaunchArgument, Size } from "../../../kernel.js";
import { code, type Piece } from "../../../source-text.js";
import { storageBytes } from "../../../storage.js";
import { exp } from "../../../toolkit/wat/exp.js";
import type { Simd } from "../../../toolkit/wat/simd.js";
import { type Formula, formulasWith, func, get, set } from "../../../toolkit/wat/text.js";
import { type Tensor, tensors } from "../operands.js";
import {
  maskPlacement,
  placementKinds,
  type Signature,
  scaleExpression,
  scoreFloors,
  visibility,
} from "../signature.js";

const placements = tensors.flatMap((tensor) => placementKinds.map((kind) => `${tensor}${kind}`));
const sizes = ["batch", "kvHeads", "group", "queries", "keys"];
const addresses = [...tensors, "workspace", "mask", "lengths"];
/** They hold for a whole call. Distances are in bytes. */
const globalIntegers = [...addresses, ...sizes, "behind", "ahead", ...placements, ...maskPlacement];

export const formulas = formulasWith(globalIntegers);
const { assign, call, integer, loop } = formulas;

/** What a kernel's functions know of their block of rows. `length` is its sequence's. */
export const block = ["sequence", "kvHead", "firstRow", "rows", "length"] as const;

/** The address of a row of the block. */
export function rowAddress(tensor: "q" | "o" | "mask", row: string): string {
  const tokenStride = tensor === "mask" ? "maskQueryStride" : `${tensor}TokenStride`;
  const head = `(kvHead * group + (firstRow + ${row}) % group)`;
  return `${tensor} + ${tensor}Offset + sequence * ${tensor}BatchStride + ${head} * ${tensor}HeadStride + (firstRow + ${row}) // group * ${tokenStride}`;
}

export function keyAddress(tensor: Exclude<Tensor, "q" | "o">, key: string): string {
  return `${tensor} + ${tensor}Offset + sequence * ${tensor}BatchStride + kvHead * ${tensor}HeadStride + (${key}) * ${tensor}TokenStride`;
}

/** Sets `first` and `end` to the keys that some rows see, of those from `from` up to `to`. */
export function findSeen(
  rows: readonly [first: Formula, last: Formula],
  from: Formula,
  to: Formula,
): Piece {
  // The formulas are unsigned, so nothing is subtracted that could be the larger.
  const reach = (row: Formula): string => `length + (firstRow + ${row}) // group`;
  return [
    assign(
      "first",
      `min(${to}, max(${reach(rows[0])}, queries + behind + ${from}) - queries - behind)`,
    ),
    assign("end", `min(min(${to}, length), max(${reach(rows[1])} + ahead + 1, queries) - queries)`),
    assign("end", "max(first, end)"),
  ];
}

export const startingMaximum = Number(scoreFloors.start);

export const scaleFactor = "(f32x4.splat (global.get $scale))";

/** A vector of scores, capped if the problem says so. The function needs `expLocals`. */
export function capped(signature: Signature, { apply, constant }: Simd, scores: string): string {
  if (!signature.capped) return scores;
  const cap = "(f32x4.splat (global.get $softCap))";
  const power = exp(apply("div", apply("mul", scores, constant(2)), cap));
  return apply(
    "mul",
    cap,
    apply("sub", constant(1), apply("div", constant(2), apply("add", power, constant(1)))),
  );
}

/** One over some totals. A row that saw no key has a total of 0, and gives zeros. */
export function reciprocal({ apply, constant }: Simd, totals: string): string {
  return apply("div", constant(1), apply("pmax", totals, constant(1e-30)));
}

/** Defines `$hide`, which masks one row's scores of the keys from `from` up to `to`, `step` bytes apart. */
function hideFunction({ mask, maskType }: Signature, step: number): string {
  const score = integer(`scores + (key - from) * ${step}`);
  const hide = `(f32.store ${score} (f32.const -inf))`;
  const entry = integer(`entries + key * ${storageBytes[maskType]}`);
  const lowest = `(f32.const ${scoreFloors.lowest})`;
  const isRaised = `(i32.and (f32.lt ${get("entry")} ${lowest}) (f32.ne ${get("entry")} (f32.const -inf)))`;
  const apply = {
    none: undefined,
    boolean: `(if (i32.eqz (i32.${maskType === "u8" ? "load8_u" : "load"} ${entry})) (then ${hide}))`,
    additive: [
      set("entry", `(f32.load ${entry})`),
      `(f32.store ${score} (f32.add (f32.load ${score}) (select ${lowest} ${get("entry")} ${isRaised})))`,
    ],
  }[mask];
  return func("hide", { takes: [...block, "row", "scores", "from", "to"], floats: ["entry"] }, [
    findSeen(["row", "row"], "from", "to"),
    loop("key", { from: "from", to: "first" }, hide),
    loop("key", { from: "end", to: "to" }, hide),
    apply && [
      assign("entries", rowAddress("mask", "row")),
      loop("key", { from: "first", to: "end" }, apply),
    ],
  ]);
}

/** A kernel's own part of the module. */
export interface Blocking {
  readonly blockRows: number;
  readonly tileKeys: number;
  /** The bytes between one row's scores of neighbouring keys. */
  readonly scoreStep: number;
  readonly workspaceBytes: number;
  /** `$begin` and `$finish` take {@link block}, and `$step` also the keys `from` and `to`. */
  readonly functions: readonly string[];
}

export function attentionModule(signature: Signature, blocking: Blocking): KernelCode {
  const { blockRows, tileKeys } = blocking;
  const count = (value: Size): LaunchArgument => ({ scalar: "u32", value });
  const each = (
    names: readonly string[],
    argument: (name: string) => LaunchArgument,
  ): Record<string, LaunchArgument> =>
    Object.fromEntries(names.map((name) => [name, argument(name)]));
  const isMasked = signature.mask !== "none";
  const given: Record<string, LaunchArgument> = {
    ...each([...tensors, "workspace"], (buffer) => ({ buffer })),
    ...(isMasked && { mask: { buffer: "mask" } }),
    ...(signature.lengths && { lengths: { buffer: "lengths" } }),
    ...each(sizes, count),
    ...{ behind: count(visibility.behind), ahead: count(visibility.ahead) },
    ...each(placements, (field) => count(`4 * ${field}`)),
    ...each(isMasked ? maskPlacement : [], (field) =>
      count(`${storageBytes[signature.maskType]} * ${field}`),
    ),
    scale: { scalar: "f32", value: scaleExpression },
    softCap: { scalar: "f32", value: "softCap" },
  };
  const [takes, floats] = [Object.keys(given), ["scale", "softCap"]];
  const readLength = [
    set("length", `(i32.load ${integer("lengths + 4 * sequence")})`),
    // A negative length reads as a huge one.
    assign("length", `min(length, keys) if length <= ${2 ** 31 - 1} else 0`),
  ];
  const attendBlock = [
    assign("sequence", "item // blocks // kvHeads"),
    assign("kvHead", "item // blocks % kvHeads"),
    assign("firstRow", `item % blocks * ${blockRows}`),
    assign("rows", `min(${blockRows}, group * queries - firstRow)`),
    signature.lengths ? readLength : assign("length", "keys"),
    findSeen([0, "rows - 1"], 0, "length"),
    call("begin", ...block),
    loop(
      "key",
      { from: "first", to: "end", by: tileKeys },
      call("step", ...block, "key", `min(end, key + ${tileKeys})`),
    ),
    call("finish", ...block),
  ];
  const entry = func("attend", { takes, floats, exported: true }, [
    takes.map((name) => `(global.set $${name} ${get(name)})`),
    assign("blocks", `(group * queries + ${blockRows - 1}) // ${blockRows}`),
    loop("item", { to: "batch * kvHeads * blocks" }, attendBlock),
  ]);
  const typeOf = (name: string): string => (floats.includes(name) ? "f32" : "i32");
  return {
    source: code`
      (module
        (import "device" "memory" (memory 1))
        ${takes.map((name) => `(global $${name} (mut ${typeOf(name)}) (${typeOf(name)}.const 0))`)}

        ${hideFunction(signature, blocking.scoreStep)}

        ${blocking.functions.join("\n\n")}

        ${entry})`,
    derived: { group: "heads // kvHeads" },
    scratch: [{ name: "workspace", bytes: blocking.workspaceBytes }],
    launches: [{ entry: "attend", arguments: Object.values(given) }],
  };
}
