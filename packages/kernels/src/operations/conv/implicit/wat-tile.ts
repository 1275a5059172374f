import type { Piece } from "../../../source-text.js";
import { inlineActivation } from "../../../toolkit/wat/activations.js";
import { type Access, type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func, get, set } from "../../../toolkit/wat/text.js";
import { registerTile } from "../../gemm/wat/register-tile.js";
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";
import { outputIndex, outputScatter } from "./gather.js";
import { type ConvFormulas, formulaOf, panelPixels } from "./wat-formulas.js";

export const tileBytes = 4 * packedFilters * panelPixels;

/**
 * `$tile(panelA, b, steps, product, filter, first, spilt)` computes the panel of filters from
 * `filter` on, for the panel of pixels from `first` on. A panel may also hold another group's
 * filters, which are left alone. A tile that cannot be stored whole passes through `spilt`.
 */
export function tileFunction(signature: Signature, simd: Simd, formulas: ConvFormulas): string {
  const { outputLayout, transposed, bias, residual, activation } = signature;
  const { assign, compute, loop, when } = formulas;
  const { accumulators, locals, multiply } = registerTile(
    packedFilters / simd.lanes,
    panelPixels,
    simd,
    formulas,
  );
  const finish = (
    { load, store }: Access,
    sum: string,
    channel: string,
    offset: number = 0,
  ): Piece => [
    bias && set(sum, simd.apply("add", get(sum), load(`bias + 4 * ${channel}`, offset))),
    residual && set(sum, simd.apply("add", get(sum), load("residual + at", offset))),
    store("output + at", inlineActivation(activation, simd, get(sum)), offset),
  ];
  const writeWhole = [
    assign("at", "4 * (first * filters + filter)"),
    accumulators.map((column) => [
      column.map((sum, vector) => finish(simd, sum, "filter", vector * vectorBytes)),
      assign("at", "at + 4 * filters"),
    ]),
  ];
  const { steps, inside = "1" } = outputScatter(signature);
  const writeColumn = [
    assign("channel", "max(filter, group * m)"),
    assign("at", `4 * (${formulaOf(outputIndex(signature))})`),
    loop("channel", { from: "channel", to: `min(filter + ${packedFilters}, (group + 1) * m)` }, [
      set(
        "value",
        simd.single.load(`spilt + 4 * ((column - first) * ${packedFilters} + channel - filter)`),
      ),
      finish(simd.single, "value", "channel"),
      assign("at", `at + ${outputLayout === "nhwc" ? 4 : "4 * pixels"}`),
    ]),
  ];
  const isWhole = `product * m <= filter and filter + ${packedFilters} <= (product + 1) * m and first + ${panelPixels} <= n`;
  const takes = ["panelA", "b", "steps", "product", "filter", "first", "spilt"];
  return func("tile", { takes, vectors: [...locals, "value"] }, [
    multiply,
    outputLayout === "nhwc" && !transposed && when(isWhole, [writeWhole, "(return)"]),
    accumulators.flat().map((sum, index) => simd.store("spilt", get(sum), index * vectorBytes)),
    loop("column", { from: "first", to: `min(first + ${panelPixels}, n)` }, [
      compute(steps),
      when(formulaOf(inside), writeColumn),
    ]),
  ]);
}
