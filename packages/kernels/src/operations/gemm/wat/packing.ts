/**
 * Copies a block of a factor into panels. A panel holds `width` rows of A or columns of B, one step
 * of k after another, so that the innermost loop reads memory in order whatever the layout.
 */
import { type Piece, times } from "../../../source-text.js";
import { type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func } from "../../../toolkit/wat/text.js";
import { transpose, transposeLocals } from "../../../toolkit/wat/transpose.js";
import { formulas } from "./formulas.js";
import { type Signature, stepsOf } from "./signature.js";

const { assign, integer, loop, when } = formulas;

/** The bytes that one step of a panel takes: whole vectors. */
export function stepBytes(width: number, { lanes }: Simd): number {
  return Math.ceil(width / lanes) * vectorBytes;
}

/** `$packA` or `$packB(source, panels, count, steps)`. Places past `count` are filled with zeros. */
export function packFunction(
  signature: Pick<Signature, "transA" | "transB">,
  simd: Simd,
  factor: "A" | "B",
  width: number,
): string {
  const { lanes, elementBytes, single } = simd;
  const { outer, depth } = stepsOf(signature, factor, elementBytes);
  const bytes = stepBytes(width, simd);
  const padded = bytes / elementBytes;
  const isTransposed = depth === elementBytes;

  const locate = [
    assign("from", `source + first * ${outer} + step * ${depth}`),
    assign("to", `panel + step * ${bytes}`),
  ];
  const squares = times(bytes / vectorBytes, (vector): Piece => {
    const offset = vector * vectorBytes;
    const rows = times(lanes, (row) =>
      isTransposed
        ? simd.load(`from + ${vector * lanes + row} * ${outer}`)
        : simd.load(`from + ${row} * ${depth}`, offset),
    );
    const { statements, results } = isTransposed
      ? transpose(rows)
      : { statements: [], results: rows };
    return [
      statements,
      results.map((value, step) => simd.store("to", value, step * bytes + offset)),
    ];
  });
  const element = `(if (result v128) ${integer("first + place < count")} (then ${single.load(`from + place * ${outer}`)}) (else ${simd.zero}))`;
  const overPanels = (body: Piece): Piece => [
    assign("panel", "panels"),
    loop("first", { to: "count", by: width }, [body, assign("panel", `panel + steps * ${bytes}`)]),
  ];
  const overSquares = (body: Piece): string => loop("step", { to: "squaresEnd", by: lanes }, body);
  const isWhole = `count >= first + ${padded}`;

  return func(
    `pack${factor}`,
    {
      takes: ["source", "panels", "count", "steps"],
      vectors: isTransposed ? transposeLocals(lanes) : [],
    },
    [
      assign("squaresEnd", `steps - steps % ${lanes}`),
      ";; Whole squares of vectors, in the order that the source lies in memory.",
      isTransposed
        ? overPanels(when(isWhole, overSquares([locate, squares])))
        : overSquares(overPanels(when(isWhole, [locate, squares]))),
      ";; The ragged edges, element by element.",
      overPanels(
        loop("step", { from: `squaresEnd * (${isWhole})`, to: "steps" }, [
          locate,
          loop("place", { to: padded }, single.store(`to + place * ${elementBytes}`, element)),
        ]),
      ),
    ],
  );
}
