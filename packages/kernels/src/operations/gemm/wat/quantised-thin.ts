/**
 * Block-quantised weights by a few columns, as in decoding. A vector of weights is never shifted into
 * order: a mask picks one number from each of its four words, wherever that lies. B is copied once
 * into the order that results, and divided by each number's place value. Zero points come in through
 * B's sum over each block.
 */
import { and, inRange } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code, type Piece, times } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { canFuse, fusingChoices } from "../../../toolkit/wat/fusing.js";
import { type Simd, simdOf, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { multiplyAddCycles } from "./estimates.js";
import { formulas } from "./formulas.js";
import { finishColumn, gemmModule } from "./module.js";
import { bitsOf, splatInteger, zeroPoint } from "./quantised-packing.js";
import {
  type Fusing,
  matchesSignature,
  type Specialised,
  specialise,
  stepsOf,
  type Weights,
  weightsOf,
} from "./signature.js";

const { assign, call, integer, loop } = formulas;

type Tile = { readonly rows: number; readonly columns: number };
type Parameters = Specialised & Weights & Fusing & Tile;

/** Past this many columns, packing always pays. */
const mostColumns = 8;

export const quantisedThin: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Specialised & Weights,
  Fusing & Tile
>({
  name: "watQuantisedThin",
  language: "wat",
  tuned: ["fused", "rows", "columns"],
  specialise(problem) {
    const specialised = problem.n <= mostColumns && specialise(problem);
    const weights = specialised && weightsOf(specialised);
    return weights && vectorsPerBlock(weights) >= 1 ? { ...specialised, ...weights } : undefined;
  },
  tunedSpace: ({ n }, device) => ({
    parameters: {
      fused: fusingChoices(device),
      rows: [1, 2, 3],
      columns: sizesCovering(n, [1, 2]),
    },
    constraints: ["rows * columns <= 4"],
  }),
  guesses: ({ n }, device) => [{ fused: canFuse(device), rows: 2, columns: n > 1 ? 2 : 1 }],
  predicate: (parameters) =>
    and(matchesSignature(parameters), inRange("n", { max: mostColumns + 1 })),
  emit,
  estimateMicros({ columns, fused }, { m, n, k }, device) {
    const cycles = 0.4 + 1.6 * columns * multiplyAddCycles({ fused });
    return (200 + (m * k * Math.ceil(n / columns) * cycles) / 4) / machineOf(device).cyclesPerMicro;
  },
});

function vectorsPerBlock(weights: Weights): number {
  return (weights.blockSize * bitsOf(weights)) / (8 * vectorBytes);
}

/** One block of one column of the copy holds its numbers, and then minus their sum in each lane. */
function copyBytes({ blockSize }: Weights): number {
  return 4 * blockSize + vectorBytes;
}

/** Copies one column of B to `to`, from where its blocks lie a whole tile's columns apart. */
function copyFunction(parameters: Parameters, simd: Simd): string {
  const { blockSize, columns, zeroPoints } = parameters;
  const bits = bitsOf(parameters);
  const perWord = 32 / bits;
  const element = `(f32.load ${integer(`b + depth * ${stepsOf(parameters, "B", 4).depth}`)})`;
  const placeValue = (place: number): number => 2 ** ((bits * place) % 16);
  const zero = zeroPoints ? 1 : 2 ** (bits - 1);
  const position = `at // ${4 * perWord} * ${16 * perWord} + at % ${perWord} * 16 + at // ${perWord} % 4 * 4`;
  return func("copy", { takes: ["b", "to"], vectors: ["sum", "x"] }, [
    loop("block", { to: "blocks" }, [
      loop("at", { to: blockSize }, [
        assign("depth", `block * ${blockSize} + at`),
        `(f32.store ${integer(`to + ${position}`)} (if (result f32) ${integer("depth < k")} (then ${element}) (else (f32.const 0))))`,
      ]),
      set("sum", simd.zero),
      loop(
        "at",
        { from: "to", to: `to + ${4 * blockSize}`, by: perWord * vectorBytes },
        times(perWord, (place) => [
          set("x", simd.load("at", place * vectorBytes)),
          set("sum", simd.apply("add", get("sum"), get("x"))),
          simd.store(
            "at",
            simd.apply("mul", get("x"), simd.constant(1 / placeValue(place))),
            place * vectorBytes,
          ),
        ]),
      ),
      simd.store("to", simd.apply("mul", get("sum"), simd.constant(-zero)), 4 * blockSize),
      assign("to", `to + ${columns * copyBytes(parameters)}`),
    ]),
  ]);
}

/** Writes the sums of a tile whose first row is `top` to `sums`, which has a column of `ldSums` bytes. */
function tileFunction(parameters: Parameters, simd: Simd): string {
  const { rows, columns, blockSize, zeroPoints } = parameters;
  const bits = bitsOf(parameters);
  const [perWord, perHalf, blockBytes] = [32 / bits, 16 / bits, (blockSize * bits) / 8];
  const each = <Result>(make: (row: number, column: number) => Result): Result[] =>
    times(rows, (row) => times(columns, (column) => make(row, column))).flat();
  const start = (row: number, column: number): string => {
    const sum = simd.load("b", column * copyBytes(parameters) + 4 * blockSize);
    const zero = `(f32x4.splat (f32.convert_i32_s ${zeroPoint(parameters, `row${row}`, "block")}))`;
    return zeroPoints ? simd.apply("mul", sum, zero) : sum;
  };
  const multiplyPlace = (place: number): Piece => [
    times(rows, (row) => {
      const half = set(`words${row}`, `(i32x4.shr_u ${get(`words${row}`)} (i32.const 16))`);
      const picked = `(v128.and ${get(`words${row}`)} ${get(`mask${place % perHalf}`)})`;
      return [
        place === perHalf && half,
        set(`weight${row}`, simd.apply("convert_i32x4_s", picked)),
      ];
    }),
    times(columns, (column) => [
      set("x", simd.load("from", column * copyBytes(parameters) + place * vectorBytes)),
      times(rows, (row) =>
        set(
          `part${row}_${column}`,
          simd.multiplyAdd(get(`weight${row}`), get("x"), get(`part${row}_${column}`)),
        ),
      ),
    ]),
  ];
  const multiplyVector = [
    times(rows, (row) => set(`words${row}`, simd.load(`a${row} + at`))),
    times(perWord, multiplyPlace),
    assign("at", `at + ${vectorBytes}`),
    assign("from", `from + ${perWord * vectorBytes}`),
  ];
  const count = vectorsPerBlock(parameters);
  const overBlocks = loop("block", { to: "blocks" }, [
    each((row, column) => set(`part${row}_${column}`, start(row, column))),
    assign("from", "b"),
    count === 1 ? multiplyVector : loop("vector", { to: count }, multiplyVector),
    each((row, column) => {
      const [sum, scale] = [`sum${row}_${column}`, simd.broadcast(`scales${row} + 4 * block`)];
      return set(sum, simd.multiplyAdd(get(`part${row}_${column}`), scale, get(sum)));
    }),
    assign("b", `b + ${columns * copyBytes(parameters)}`),
  ]);
  const total = (sum: string): string =>
    times(4, (lane) => `(f32x4.extract_lane ${lane} ${get(sum)})`).reduce(
      (left, right) => `(f32.add ${left} ${right})`,
    );
  const vectors = [
    ...each((row, column) => [`sum${row}_${column}`, `part${row}_${column}`]).flat(),
    ...times(rows, (row) => [`words${row}`, `weight${row}`]).flat(),
    "x",
  ];
  const masks = times(perHalf, (place) => `mask${place}`);
  return func(
    "tile",
    { takes: ["a", "top", "b", "sums", "ldSums", ...masks], vectors: [...vectors, ...masks] },
    [
      times(rows, (row) => [
        assign(`row${row}`, `min(top + ${row}, m - 1)`),
        assign(`a${row}`, `a + row${row} * blocks * ${blockBytes}`),
        assign(`scales${row}`, `scales + 4 * row${row} * blocks`),
      ]),
      overBlocks,
      each(
        (row, column) =>
          `(f32.store ${integer(`sums + ${column} * ldSums + 4 * row${row}`)} ${total(`sum${row}_${column}`)})`,
      ),
    ],
  );
}

/** The workspace holds the copy of a tile's columns, and then their sums. */
function emit(parameters: Parameters): KernelCode {
  const { rows, columns, blockSize } = parameters;
  const [simd, bits] = [simdOf(parameters, formulas), bitsOf(parameters)];
  const tileBytes = columns * copyBytes(parameters);
  const source = `b + min(first + column, n - 1) * ${stepsOf(parameters, "B", 4).outer}`;
  const target = "c + (first + column) * ldc";
  // As arguments the masks stay in registers, while V8 would build a constant anew at each use.
  const masks = times(16 / bits, (place) => splatInteger((2 ** bits - 1) << (bits * place)));
  const tile = code`
    (call $tile ${["a", "top", "workspace", "sums", "4 * m"].map(integer).join(" ")}
      ${masks})`;
  const product = func("product", { takes: ["a", "b", "c"] }, [
    assign("sums", `workspace + blocks * ${tileBytes}`),
    loop("first", { to: "n", by: columns }, [
      loop(
        "column",
        { to: columns },
        call("copy", source, `workspace + column * ${copyBytes(parameters)}`),
      ),
      loop("top", { to: "m", by: rows }, tile),
      loop("column", { to: `min(${columns}, n - first)` }, [
        call("update", "sums + column * 4 * m", target, "m"),
        finishColumn(parameters, target, "0", "m"),
      ]),
    ]),
  ]);
  return gemmModule(parameters, simd, {
    functions: [copyFunction(parameters, simd), tileFunction(parameters, simd), product],
    workspaceBytes: `ceil(k / ${blockSize}) * ${tileBytes} + ${4 * columns} * m`,
  });
}
