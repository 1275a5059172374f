import { type NormProblem, normSchema } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { apply, constant } from "../../toolkit/portable/value.js";
import { rowFamily } from "../rowwise/family.js";
import type { RowFormulas, RowKind } from "../rowwise/row-operation.js";

const layer: RowFormulas = {
  centre: "mean",
  term: (deviation) => deviation.times(deviation),
  recentred: ({ spread, count, shift }) => spread.plus(count.times(shift).times(shift)),
  factor: (spread, { field }) =>
    constant(1).over(apply("sqrt", spread.over(field("n")).plus(field("epsilon")))),
  result: (deviation, factor) => deviation.times(factor),
};

const rms: RowFormulas = { ...layer, centre: "zero" };

function reference(row: Float64Array, { kind, epsilon }: NormProblem): Float64Array {
  const mean = kind === "layer" ? row.reduce((sum, value) => sum + value, 0) / row.length : 0;
  const variance = row.reduce((sum, value) => sum + (value - mean) ** 2, 0) / row.length;
  return row.map((value) => (value - mean) / Math.sqrt(variance + epsilon));
}

const tolerance = { absolute: 1e-5, relative: 1e-5 };

function rowKinds({ n }: NormProblem): RowKind[] {
  // Neighbours lie either side of the middle, so that even a row of two has a fair variance.
  const wave: RowKind["draw"] = (random, at) => (at % 2 ? 1 : -1) * (0.5 + random());
  return [
    { name: "random", draw: wave, tolerance },
    {
      // The mean of the squares less the square of the mean would lose the variance here.
      name: "a large mean",
      draw: (random, at) => 200 + 2 * wave(random, at) + (4 * at) / n,
      tolerance: { ...tolerance, absolute: 2e-4 },
    },
    {
      // Each end is a fair part of the whole, so neither can be dropped or counted twice unseen.
      name: "peaks at both ends",
      draw: (random, at) =>
        wave(random, at) * (at === 0 || at === n - 1 ? Math.min(Math.sqrt(n), 4096) : 1),
      tolerance,
    },
    { name: "a variance near epsilon", draw: (random, at) => wave(random, at) / 512, tolerance },
  ];
}

/** Layer or RMS normalisation of each row of `input`, with any residual, scale and bias. */
export const normFamily: Family<NormProblem> = rowFamily({
  schema: normSchema,
  formulas: ({ kind }) => (kind === "layer" ? layer : rms),
  reference,
  rowKinds,
});
