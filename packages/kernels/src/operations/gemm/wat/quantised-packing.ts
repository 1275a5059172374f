/** Reading block-quantised weights, whose rows are whole blocks of words. */
import { elementBytes } from "@kernelpick/problem-key";
import { type Piece, times } from "../../../source-text.js";
import { type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { formulas } from "./formulas.js";
import type { Weights } from "./signature.js";

const { assign, integer, loop } = formulas;

export function bitsOf({ typeA }: Weights): number {
  return 8 * elementBytes(typeA);
}

/** The i32 zero point of a block of a row. Each row's are padded to a whole byte. */
export function zeroPoint(weights: Weights, row: string, block: string): string {
  if (bitsOf(weights) === 8)
    return `(i32.load8_u ${integer(`zeroPoints + ${row} * blocks + ${block}`)})`;
  const pair = `(i32.load8_u ${integer(`zeroPoints + ${row} * ((blocks + 1) // 2) + ${block} // 2`)})`;
  return `(i32.and (i32.shr_u ${pair} ${integer(`${block} % 2 * 4`)}) (i32.const 15))`;
}

export function splatInteger(value: number): string {
  return `(i32x4.splat (i32.const ${value}))`;
}

/**
 * `$packA(a, top, depth, panels, count, steps)`, which dequantises `count` rows from `top` into the
 * panels of `packing.ts`. A vector holds a word of each of four rows, so nothing is transposed. It
 * writes whole words, and so up to seven steps into the next panel, before it fills that one.
 */
export function dequantiseFunction(weights: Weights, simd: Simd, width: number): string {
  const { blockSize, zeroPoints } = weights;
  const bits = bitsOf(weights);
  const [perWord, blockBytes, stepBytes] = [32 / bits, (blockSize * bits) / 8, 4 * width];
  const gather = (name: string, address: (lane: number) => string): Piece =>
    times(4, (lane) =>
      set(name, `(v128.load32_lane ${lane} ${integer(address(lane))} ${get(name)})`),
    );
  const number = (place: number): string =>
    `(v128.and (i32x4.shr_u ${get("words")} (i32.const ${bits * place})) ${splatInteger(2 ** bits - 1)})`;
  const weight = (place: number): string =>
    simd.apply(
      "mul",
      simd.apply("convert_i32x4_s", `(i32x4.sub ${number(place)} ${get("zero")})`),
      get("scale"),
    );
  const overWords = loop("step", { from: "start", to: "end", by: perWord }, [
    assign("at", `(depth + step) // ${8 / bits}`),
    gather("words", (lane) => `a${lane} + at`),
    assign("to", `panel + step * ${stepBytes}`),
    times(perWord, (place) => simd.store("to", weight(place), place * stepBytes)),
  ]);
  const span = Math.min(blockSize, 128);
  return func(
    "packA",
    {
      takes: ["a", "top", "depth", "panels", "count", "steps"],
      vectors: ["words", "scale", "zero"],
    },
    [
      !zeroPoints && set("zero", splatInteger(2 ** (bits - 1))),
      loop("first", { to: `(count + ${width - 1}) // ${width} * ${width}`, by: 4 }, [
        times(4, (lane) => [
          assign(`row${lane}`, `top + min(first + ${lane}, count - 1)`),
          assign(`a${lane}`, `a + row${lane} * blocks * ${blockBytes}`),
        ]),
        assign(
          "panel",
          `panels + first // ${width} * steps * ${stepBytes} + first % ${width} * ${vectorBytes / 4}`,
        ),
        loop("start", { to: "steps", by: span }, [
          assign("block", `(depth + start) // ${blockSize}`),
          assign("end", `min(start + ${span}, steps)`),
          gather("scale", (lane) => `scales + 4 * (row${lane} * blocks + block)`),
          zeroPoints &&
            times(4, (lane) =>
              set(
                "zero",
                `(i32x4.replace_lane ${lane} ${get("zero")} ${zeroPoint(weights, `row${lane}`, "block")})`,
              ),
            ),
          overWords,
        ]),
      ]),
    ],
  );
}
