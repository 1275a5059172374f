/**
 * 8-bit integers in WebAssembly. B is widened to 16 bits once, less its zero point, in panels of
 * `columns`. A is widened as it is read, and one instruction sums eight products in pairs.
 */
import { and } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode, LaunchArgument } from "../../../kernel.js";
import { code, type Piece, times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { activationFunction } from "../../../toolkit/wat/activations.js";
import { simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { formulasWith, func, get, set } from "../../../toolkit/wat/text.js";
import { ungated } from "../gate.js";
import { liesAlongK, matchesSignature, type Signature, signatureOf } from "./signature.js";

type Tiling = {
  /** The register tile. */
  readonly rows: number;
  readonly columns: number;
};

const formulas = formulasWith();
const { assign, call, integer, loop, when } = formulas;
const simd = simdOf({ type: "f32", fused: false }, formulas);

/** The depth that one vector of 16-bit numbers holds. */
const step = 8;
/** A's block should stay in the second-level cache while B's panels pass by. */
const blockBytes = 2 ** 17;

export const widened: DefinedVariant<GemmProblem> = defineVariant<GemmProblem, Signature, Tiling>({
  name: "wat-int8",
  language: "wat",
  tuned: ["rows", "columns"],
  specialise: signatureOf,
  tunedSpace: ({ n }) => ({
    parameters: { rows: [2, 3, 4], columns: sizesCovering(n, [1, 2, 3, 4, 5]) },
    constraints: ["rows * columns <= 12"],
  }),
  guesses: ({ n }) => [n > 2 ? { rows: 2, columns: 4 } : { rows: 4, columns: Math.max(1, n) }],
  predicate: (signature) => and(matchesSignature(signature), liesAlongK(step, ["k"])),
  emit,
});

function signOf(type: string): string {
  return type === "i8" ? "s" : "u";
}

/** The total of each of four vectors' lanes, as one vector. */
function totals([a, b = a, c = a, d = a]: readonly string[]): string {
  const lanes = (picked: readonly number[], left = "", right = ""): string =>
    `(i8x16.shuffle ${picked.flatMap((lane) => times(4, (byte) => 4 * lane + byte)).join(" ")} ${left} ${right})`;
  const pairs = (left?: string, right?: string): string =>
    `(i32x4.add\n${lanes([0, 2, 4, 6], left, right)}\n${lanes([1, 3, 5, 7], left, right)})`;
  return code`
    (block (result v128)
      ${set("low", pairs(a, b))}
      ${set("high", pairs(c, d))}
      ${pairs(get("low"), get("high"))})`;
}

/** Widens one column of B into its place in a panel, and stores its sum for A's zero points. */
function widenFunction({ type, columns }: Signature & Tiling): string {
  const numbers = `(v128.load8x8_${signOf(type)} ${integer("b + depth")})`;
  return func(
    "widen",
    { takes: ["b", "to", "total", "k", "zero"], vectors: ["x", "sum", "low", "high"] },
    [
      loop("depth", { to: "k", by: step }, [
        set("x", `(i16x8.sub ${numbers} (i16x8.splat ${get("zero")}))`),
        simd.store(`to + depth * ${2 * columns}`, get("x")),
        set("sum", `(i32x4.add ${get("sum")} (i32x4.extadd_pairwise_i16x8_s ${get("x")}))`),
      ]),
      simd.single.store("total", totals([get("sum")])),
    ],
  );
}

/** Stores those of a tile's sums that lie in C. Past A's end it reads the last row again. */
function tileFunction({ typeA, rows, columns }: Signature & Tiling): string {
  const sums = times(columns, (column) => times(rows, (row) => `sum${row}_${column}`));
  const multiply = [
    times(rows, (row) =>
      set(`x${row}`, `(v128.load8x8_${signOf(typeA)} ${integer(`a${row} + depth`)})`),
    ),
    sums.map((column, index) => [
      set("y", simd.load("panel", index * vectorBytes)),
      column.map((sum, row) =>
        set(sum, `(i32x4.add ${get(sum)} (i32x4.dot_i16x8_s ${get(`x${row}`)} ${get("y")}))`),
      ),
    ]),
    assign("panel", `panel + ${columns * vectorBytes}`),
  ];
  const write = sums.map((column, index) =>
    when(`columns > ${index}`, [
      set("y", totals(column.map(get))),
      times(rows, (row) =>
        when(
          `rows > ${row}`,
          `(v128.store32_lane offset=${4 * row} ${row} ${get("c")} ${get("y")})`,
        ),
      ),
      assign("c", "c + ldc"),
    ]),
  );
  const takes = ["a", "lda", "panel", "k", "c", "ldc", "rows", "columns"];
  const vectors = [...sums.flat(), ...times(rows, (row) => `x${row}`), "y", "low", "high"];
  return func("tile", { takes, vectors }, [
    times(rows, (row) => assign(`a${row}`, `a + min(${row}, rows - 1) * lda`)),
    loop("depth", { to: "k", by: step }, multiply),
    write,
  ]);
}

/** Statements that turn the sums of `m` rows at `c` into results. `total` is that column's sum. */
function finishing({ typeA, typeC, zeroPoints, bias, activation }: Signature): Piece {
  const sign = signOf(typeA);
  return simd.overElements("m", (access) => {
    const { load, store } = access;
    const bytes = `(v128.load${access === simd ? "32_zero" : "8_splat"} ${integer("zeroPoints + at // 4")})`;
    const zeros = `(i32x4.extend_low_i16x8_${sign} (i16x8.extend_low_i8x16_${sign} ${bytes}))`;
    const scales = simd.apply("mul", load("scales + at"), get("factor"));
    return [
      set("x", load("target + at")),
      zeroPoints && set("x", `(i32x4.sub ${get("x")} (i32x4.mul ${zeros} ${get("total")}))`),
      typeC === "f32" &&
        set("x", simd.apply("mul", simd.apply("convert_i32x4_s", get("x")), scales)),
      bias && set("x", `(${typeC}x4.add ${get("x")} ${load("bias + at")})`),
      store("target + at", activation === "none" ? get("x") : `(call $activate ${get("x")})`),
    ];
  });
}

function emit(parameters: Signature & Tiling): KernelCode {
  const { type, typeC, zeroPoints, bias, activation, rows, columns } = parameters;
  const isScaled = typeC === "f32";
  const buffers = ["a", "b", "c", "panels", "totals"].concat(
    bias ? ["bias"] : [],
    zeroPoints ? ["zeroPoints", "zeroPointB"] : [],
    isScaled ? ["scales", "scaleB"] : [],
  );
  const sizes = {
    ...Object.fromEntries(
      ["m", "n", "k", "batch", "lda", "ldb", "strideA", "strideB"].map((size) => [size, size]),
    ),
    ldc: "4 * ldc",
    strideC: "4 * strideC",
    blockM: `${rows} * ceil(${blockBytes / rows} / max(1, k))`,
  };
  const panel = `panels + (column - column % ${columns}) * 2 * k`;
  const tile = call(
    "tile",
    "a + row * lda",
    "lda",
    "panels + column * 2 * k",
    "k",
    "c + column * ldc + row * 4",
    "ldc",
    "m - row",
    "n - column",
  );
  const body = [
    zeroPoints && set("zero", `(i32.load8_${signOf(type)} ${get("zeroPointB")})`),
    isScaled &&
      set("factor", simd.apply("splat", `(f32.mul ${get("alpha")} (f32.load ${get("scaleB")}))`)),
    loop("matrix", { to: "batch" }, [
      loop(
        "column",
        { to: "n" },
        call(
          "widen",
          "b + column * ldb",
          `${panel} + column % ${columns} * ${vectorBytes}`,
          "totals + 4 * column",
          "k",
          zeroPoints ? "zero" : 0,
        ),
      ),
      loop(
        "top",
        { to: "m", by: "blockM" },
        loop(
          "column",
          { to: "n", by: columns },
          loop("row", { from: "top", to: "min(m, top + blockM)", by: rows }, tile),
        ),
      ),
      (zeroPoints || isScaled || bias) &&
        loop("column", { to: "n" }, [
          assign("target", "c + column * ldc"),
          set("total", simd.broadcast("totals + 4 * column")),
          finishing(parameters),
        ]),
      ["A", "B", "C"].map((name) =>
        assign(name.toLowerCase(), `${name.toLowerCase()} + stride${name}`),
      ),
    ]),
  ];
  const takes = [...buffers, ...Object.keys(sizes), "alpha"];
  const source = code`
    (module
      (import "device" "memory" (memory 1))
      ${activationFunction(ungated(activation), simd)}

      ${widenFunction(parameters)}

      ${tileFunction(parameters)}

      ${func("multiply", { takes, floats: ["alpha"], vectors: ["x", "total", "factor"], exported: true }, body)})`;
  const given: LaunchArgument[] = [
    ...buffers.map((buffer) => ({ buffer })),
    ...Object.values(sizes).map((value) => ({ scalar: "u32" as const, value })),
    { scalar: "f32", value: "alpha" },
  ];
  return {
    source,
    scratch: [
      { name: "panels", bytes: `ceil(n / ${columns}) * ${2 * columns} * k` },
      { name: "totals", bytes: "4 * n" },
    ],
    launches: [{ entry: "multiply", arguments: given }],
  };
}
