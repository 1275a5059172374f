import type { GridSampleProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { drawValues } from "../../random.js";
import { type Inputs, type Outcome, tabulate, withChecks } from "../../toolkit/portable/checks.js";
import { referenceInside, referenceWeight } from "../../toolkit/portable/sampling-reference.js";
import { cubicA, edgeOf, extents, gridSampleKernels } from "./kernels.js";

/** Samples images or volumes at given points. */
export const gridSampleFamily: Family<GridSampleProblem> = withChecks(gridSampleKernels, {
  reference,
  // Most points lie inside.
  draw: (_, { name, length }, random) =>
    name === "grid" ? drawValues(length, () => Math.round(192 * random()) / 64 - 1.5) : undefined,
});

function reference(problem: GridSampleProblem, { x, grid }: Inputs): Outcome {
  const { batch, channels, points, rank, mode, padding, alignCorners } = problem;
  const values = tabulate([batch, channels, points], ([image, channel, point]) => {
    const blend = (axis: number, outside: number): number => {
      const name = extents[axis];
      if (!name) return x?.[outside] as number;
      const extent = problem[name];
      const share = ((grid?.[(image * points + point) * rank + axis] as number) + 1) / 2;
      const place = alignCorners ? share * (extent - 1) : share * extent - 0.5;
      const at = (tap: number): number =>
        padding === "zeros" && (tap < 0 || tap >= extent)
          ? 0
          : blend(axis - 1, outside * extent + referenceInside(edgeOf(problem), tap, extent));
      if (mode === "nearest") {
        return at(Math.abs(place % 1) === 0.5 ? 2 * Math.round(place / 2) : Math.round(place));
      }
      return [-1, 0, 1, 2]
        .map((step) => Math.floor(place) + step)
        .reduce((sum, tap) => sum + at(tap) * referenceWeight(mode, tap - place, cubicA), 0);
    };
    return blend(rank - 1, image * channels + channel);
  });
  return { values, tolerance: { absolute: 1e-5, relative: 1e-5 } };
}
