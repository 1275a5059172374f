import type { PoolProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { times } from "../../source-text.js";
import { type Inputs, type Outcome, tabulate, withChecks } from "../../toolkit/portable/checks.js";
import { extents, poolKernels } from "./kernels.js";

/** The greatest value of each window, its position, or the window's average. */
export const poolFamily: Family<PoolProblem> = withChecks(poolKernels, { reference });

function reference(problem: PoolProblem, { x }: Inputs): Outcome {
  const { batch, outD, outH, outW, inner, kind, countPadding } = problem;
  const values = tabulate([batch, outD, outH, outW, inner], ([image, d, h, w, within]) => {
    let [pixels, padded] = [[image], 1];
    for (const [axis, at] of [
      ["D", d],
      ["H", h],
      ["W", w],
    ] as const) {
      const extent = problem[extents[axis]];
      const start = at * problem[`stride${axis}`] - problem[`pad${axis}`];
      const taps = times(
        problem[`kernel${axis}`],
        (tap) => start + tap * problem[`dilation${axis}`],
      );
      const inside = taps.filter((tap) => tap >= 0 && tap < extent);
      pixels = pixels.flatMap((pixel) => inside.map((tap) => pixel * extent + tap));
      padded *= taps.filter((tap) => tap < extent + problem[`padEnd${axis}`]).length;
    }
    const positions = pixels.map((pixel) => pixel * inner + within);
    const window = positions.map((position) => x?.[position] as number);
    if (kind === "average") {
      return (
        window.reduce((sum, value) => sum + value, 0) / (countPadding ? padded : window.length)
      );
    }
    const greatest = window.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
    return kind === "max" ? greatest : (positions[window.indexOf(greatest)] as number);
  });
  return { values, tolerance: kind === "average" ? { absolute: 1e-6, relative: 1e-6 } : undefined };
}
