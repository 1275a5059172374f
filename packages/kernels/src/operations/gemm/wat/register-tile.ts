import { type Piece, times } from "../../../source-text.js";
import { type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { type Formulas, get, set } from "../../../toolkit/wat/text.js";
import { stepBytes } from "./packing.js";

/** A tile of C that is summed in registers from two packed panels. */
export interface RegisterTile {
  /** The names of the accumulators, by column. They must start as zeros, as a function's locals do. */
  readonly accumulators: readonly (readonly string[])[];
  /** All the vectors that it needs. */
  readonly locals: readonly string[];
  /** Adds the product of `steps` steps of the panels at `panelA` and `b`. */
  readonly multiply: Piece;
}

/** The tile is so many vectors of rows, by so many columns. */
export function registerTile(
  vectors: number,
  columns: number,
  simd: Simd,
  { assign, loop }: Formulas,
): RegisterTile {
  const accumulators = times(columns, (column) =>
    times(vectors, (vector) => `sum${vector}_${column}`),
  );
  const vectorsOfA = times(vectors, (vector) => `a${vector}`);
  const step = [
    vectorsOfA.map((name, vector) => set(name, simd.load("a", vector * vectorBytes))),
    accumulators.map((column, index) => [
      set("factor", simd.broadcast("b", index * simd.elementBytes)),
      column.map((sum, vector) =>
        set(sum, simd.multiplyAdd(get(`a${vector}`), get("factor"), get(sum))),
      ),
    ]),
    assign("b", `b + ${stepBytes(columns, simd)}`),
  ];
  return {
    accumulators,
    locals: [...accumulators.flat(), ...vectorsOfA, "factor"],
    multiply: [
      assign("end", `panelA + steps * ${vectors * vectorBytes}`),
      loop("a", { from: "panelA", to: "end", by: vectors * vectorBytes }, step),
    ],
  };
}
