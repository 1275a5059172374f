import type { ResizeProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { times } from "../../source-text.js";
import { type Inputs, type Outcome, tabulate, withChecks } from "../../toolkit/portable/checks.js";
import { referenceInside, referenceWeight } from "../../toolkit/portable/sampling-reference.js";
import { nearlyWhole, resizeKernels } from "./kernels.js";

/** Resamples images by their nearest elements, or through a linear or cubic filter. */
export const resizeFamily: Family<ResizeProblem> = withChecks(resizeKernels, { reference });

type Tap = readonly [coordinate: number, weight: number];

function reference(problem: ResizeProblem, { x }: Inputs): Outcome {
  const { batch, height, width, inner, outH, outW, mode } = problem;
  const rows = times(outH, (at) => tapsOf(problem, "H", at));
  const columns = times(outW, (at) => tapsOf(problem, "W", at));
  const values = tabulate([batch, outH, outW, inner], ([image, atH, atW, within]) => {
    const [down, right] = [rows[atH], columns[atW]];
    if (!down || !right) return problem.value;
    let sum = 0;
    for (const [h, above] of down) {
      for (const [w, beside] of right) {
        sum +=
          above * beside * (x?.[((image * height + h) * width + w) * inner + within] as number);
      }
    }
    return sum;
  });
  const isNearest = mode === "floor" || mode === "ceil";
  return { values, tolerance: isNearest ? undefined : { absolute: 2e-5, relative: 1e-5 } };
}

/** Nothing, for a result that is extrapolated. */
function tapsOf(problem: ResizeProblem, axis: "H" | "W", at: number): Tap[] | undefined {
  const { mode, antialias, excludeOutside, extrapolate, cubicA } = problem;
  const [scale, extent] = [problem[`scale${axis}`], axis === "H" ? problem.height : problem.width];
  const exact = at * scale + problem[`shift${axis}`];
  const snapped = Math.abs(exact - Math.round(exact)) < nearlyWhole ? Math.round(exact) : exact;
  if (extrapolate && (snapped < 0 || snapped > extent - 1)) return undefined;
  const clamp = (coordinate: number): number => referenceInside("edge", coordinate, extent);
  if (mode === "floor" || mode === "ceil") return [[clamp(Math[mode](snapped)), 1]];
  const widening = antialias ? Math.max(1, scale) : 1;
  const reach = Math.ceil(2 * widening) + 1;
  const taps = times(2 * reach, (tap) => Math.floor(exact) - reach + tap + 1)
    .filter((tap) => !excludeOutside || tap === clamp(tap))
    .map((tap): Tap => [clamp(tap), referenceWeight(mode, (tap - exact) / widening, cubicA)]);
  const total = taps.reduce((sum, [, weight]) => sum + weight, 0);
  return taps.map(([coordinate, weight]) => [coordinate, weight / total]);
}
