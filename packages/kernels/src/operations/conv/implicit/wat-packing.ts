/**
 * Copies a convolution's operands into the panels that GEMM's register tile multiplies. The
 * workspace begins with zeros, which stand in for whatever is not inside a tensor.
 */
import { type Piece, times } from "../../../source-text.js";
import { type Simd, vectorBytes } from "../../../toolkit/wat/simd.js";
import { func } from "../../../toolkit/wat/text.js";
import { transpose, transposeLocals } from "../../../toolkit/wat/transpose.js";
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";
import { isChannelMinor } from "./extents.js";
import { type Gather, inputGather, weightGather } from "./gather.js";
import { type ConvFormulas, formulaOf, panelPixels } from "./wat-formulas.js";

/** Runs `body` for each run of the depth, with `tap`, `channel` and `depth` at the run's start. */
function overRuns(
  signature: Signature,
  { split }: Gather,
  formulas: ConvFormulas,
  body: Piece,
): Piece {
  const { assign, compute, loop } = formulas;
  if (!isChannelMinor(signature)) return loop("depth", { to: "k" }, [compute(split), body]);
  return [
    assign("tap", signature.transposed ? 0 : "firstTap"),
    assign("channel", 0),
    loop("depth", { to: "k", by: "groupChannels" }, [body, assign("tap", "tap + 1")]),
  ];
}

/** The length of a run: a tap's channels where those are neighbours in depth, and otherwise 1. */
function runLength(signature: Signature): string {
  return isChannelMinor(signature) ? "groupChannels" : "1";
}

/** Finds the address of a run's first element, and the bytes to each next one. */
function findRun(
  tensor: string,
  gather: Gather,
  { assign, compute }: ConvFormulas,
  suffix: number | "" = "",
): Piece {
  const { element, inside = "1", channelStep } = gather;
  return [
    compute(element),
    assign("isInside", formulaOf(inside)),
    assign(`source${suffix}`, `${tensor} + 4 * index if isInside else workspace`),
    assign(`step${suffix}`, `4 * ${formulaOf(channelStep)} if isInside else 0`),
  ];
}

/**
 * `$packWeights(weights, panels, product)` for a phase of a transposed convolution. The rest of the
 * last panel may hold anything, since its rows are never stored.
 */
export function packWeights(
  signature: Signature,
  { single }: Simd,
  formulas: ConvFormulas,
): string {
  const { assign, compute, loop } = formulas;
  const gather = weightGather(signature);
  const stepBytes = 4 * packedFilters;
  const copyRun = [
    findRun("weights", gather, formulas),
    loop("at", { to: runLength(signature) }, [
      single.store("to", single.load("source + at * step")),
      assign("to", `to + ${stepBytes}`),
    ]),
  ];
  return func("packWeights", { takes: ["weights", "panels", "product"] }, [
    loop("outer", { to: "m" }, [
      compute(gather.line),
      assign(
        "to",
        `panels + outer // ${packedFilters} * k * ${stepBytes} + outer % ${packedFilters} * 4`,
      ),
      overRuns(signature, gather, formulas, copyRun),
    ]),
  ]);
}

/**
 * `$packWindows(panel, product, first)` writes what four pixels see, one step of k after another.
 * Pixels past the last repeat it.
 */
export function packWindows(signature: Signature, simd: Simd, formulas: ConvFormulas): string {
  const { assign, compute, loop } = formulas;
  const gather = inputGather(signature);
  const forEachPixel = (make: (pixel: number) => Piece): Piece => times(panelPixels, make);
  const findWindows = forEachPixel((pixel) => [
    assign("outer", `min(first + ${pixel}, n - 1)`),
    compute(gather.line),
    gather.kept.map((name) => assign(`${name}${pixel}`, name)),
  ]);
  const { statements, results } = transpose(
    times(panelPixels, (pixel) => simd.load(`source${pixel} + at`)),
  );
  const inSquares = signature.layout === "nhwc" && isChannelMinor(signature);
  const copyRuns = [
    forEachPixel((pixel) => [
      gather.kept.map((name) => assign(name, `${name}${pixel}`)),
      findRun("input", gather, formulas, pixel),
    ]),
    inSquares &&
      loop("at", { to: "4 * squared", by: vectorBytes }, [
        statements,
        results.map((value, step) => simd.store("panel", value, step * vectorBytes)),
        assign("panel", `panel + ${4 * vectorBytes}`),
      ]),
    loop("at", { from: inSquares ? "squared" : 0, to: runLength(signature) }, [
      forEachPixel((pixel) =>
        simd.single.store(
          "panel",
          simd.single.load(`source${pixel} + at * step${pixel}`),
          4 * pixel,
        ),
      ),
      assign("panel", `panel + ${vectorBytes}`),
    ]),
  ];
  return func(
    "packWindows",
    { takes: ["panel", "product", "first"], vectors: transposeLocals(panelPixels) },
    [
      findWindows,
      inSquares && assign("squared", "groupChannels - groupChannels % 4"),
      overRuns(signature, gather, formulas, copyRuns),
    ],
  );
}
