/** Copies a convolution's operands into the panels that GEMM's register tile multiplies. */
import { type Piece, times } from "../../../source-text.js";
import { type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { type Formulas, formulasWith, func } from "../../../toolkit/wat/text.js";
import { transpose, transposeLocals } from "../../../toolkit/wat/transpose.js";
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";
import { isChannelMinor } from "./depth.js";
import { gatherSizes, inputGather, type Steps, weightGather } from "./gather.js";

/** The integers that hold for a whole call, which every function sees. */
export const globalIntegers =
  `input bias residual output workspace filters m n k ${gatherSizes}`.split(" ");
export const formulas: Formulas = formulasWith(globalIntegers);
const { assign, loop } = formulas;

/** The pixels in a panel of the input: a vector's worth. */
export const panelPixels = 4;

/** A gather's arithmetic as a formula, whose sizes are globals. */
function formulaOf(text: string): string {
  return text
    .replaceAll("problem.", "")
    .replaceAll(" / ", " // ")
    .replaceAll("&&", "and")
    .replace(/\b0u\b/, "0");
}

function compute(steps: Steps): string[] {
  return Object.entries(steps).map(([name, value]) => assign(name, formulaOf(value)));
}

/**
 * `$packWeights(weights, panels, group)`, for weights that are not packed already. The rest of the
 * last panel may hold anything, since its rows are never stored.
 */
export function packWeights(signature: Signature, { single }: Simd): string {
  const { line, element } = weightGather(signature);
  const stepBytes = 4 * packedFilters;
  return func("packWeights", { takes: ["weights", "panels", "group"] }, [
    loop("outer", { to: "m" }, [
      compute(line),
      assign(
        "to",
        `panels + outer // ${packedFilters} * k * ${stepBytes} + outer % ${packedFilters} * 4`,
      ),
      loop("depth", { to: "k" }, [
        compute(element),
        single.store(`to + depth * ${stepBytes}`, single.load("weights + 4 * index")),
      ]),
    ]),
  ]);
}

/**
 * `$packWindows(panel, group, first)` writes what four pixels see, one step of k after another.
 * Pixels past the last repeat it. The workspace begins with zeros, which stand in for the padding.
 */
export function packWindows(signature: Signature, simd: Simd): string {
  const { line, kept, element, inside = "1" } = inputGather(signature);
  const pixels = times(panelPixels, (pixel) => pixel);
  const findWindows = pixels.map((pixel) => [
    assign("outer", `min(first + ${pixel}, n - 1)`),
    compute(line),
    kept.map((name) => assign(`${name}${pixel}`, name)),
  ]);
  const { index = "", ...rest } = element;
  const own = (text: string): boolean => kept.some((name) => text.includes(name));
  const shared = Object.fromEntries(Object.entries(rest).filter(([, value]) => !own(value)));
  const apart = Object.fromEntries(Object.entries(rest).filter(([, value]) => own(value)));
  const findSources = [
    compute(shared),
    pixels.map((pixel) => [
      kept.map((name) => assign(name, `${name}${pixel}`)),
      compute(apart),
      assign(
        `source${pixel}`,
        `input + 4 * (${formulaOf(index)}) if ${formulaOf(inside)} else workspace`,
      ),
    ]),
  ];
  const { statements, results } = transpose(
    pixels.map((pixel) => simd.load(`source${pixel} + at`)),
  );
  const squares = [
    statements,
    results.map((value, step) => simd.store("panel", value, step * vectorBytes)),
    assign("panel", `panel + ${4 * vectorBytes}`),
  ];
  const column = (at: string): Piece => [
    pixels.map((pixel) =>
      simd.single.store("panel", simd.single.load(`source${pixel}${at}`), 4 * pixel),
    ),
    assign("panel", `panel + ${vectorBytes}`),
  ];
  const isLast = signature.layout === "nhwc";
  const body = !isChannelMinor(signature)
    ? loop("depth", { to: "k" }, [findSources, column("")])
    : loop("depth", { to: "k", by: "groupChannels" }, [
        findSources,
        isLast
          ? [
              loop("at", { to: "squaresEnd", by: vectorBytes }, squares),
              loop("at", { from: "squaresEnd", to: "4 * groupChannels", by: 4 }, column(" + at")),
            ]
          : [
              pixels.map((pixel) =>
                assign(`step${pixel}`, `4 * height * width if source${pixel} != workspace else 0`),
              ),
              loop("channel", { to: "groupChannels" }, [
                column(""),
                pixels.map((pixel) => assign(`source${pixel}`, `source${pixel} + step${pixel}`)),
              ]),
            ],
      ]);
  return func(
    "packWindows",
    { takes: ["panel", "group", "first"], vectors: transposeLocals(panelPixels) },
    [findWindows, assign("squaresEnd", "4 * (groupChannels - groupChannels % 4)"), body],
  );
}
