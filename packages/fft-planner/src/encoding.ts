import { product } from "./factors.js";
import { largestRadix } from "./machines/radices.js";
import type { ComplexPlan, Plan, StockhamPlan } from "./plan.js";
import { complexLength } from "./solvers/real.js";
import { checkTransform, PlanError, type Transform } from "./transform.js";

/**
 * A plan as one short word, such as `16x16w128t8`: each kernel's radices, work-group size and
 * transforms per group. `-` joins the parts of a split, and `_` the two axes. The rest of the plan
 * follows from its transform.
 *
 * @param plan - A plan from {@link planFft} or {@link rankPlans}.
 * @example
 * ```js
 * import { decodePlan, encodePlan, planFft } from "@kernelpick/fft-planner";
 *
 * const word = encodePlan(planFft(360));
 * console.log(decodePlan(word, 360).radices); // → [ 10, 6, 6 ]
 * ```
 */
export function encodePlan(plan: Plan): string {
  switch (plan.kind) {
    case "stockham": {
      const { radices, workGroupSize, transformsPerGroup } = plan;
      const alone = workGroupSize === 1 && transformsPerGroup === 1;
      return radices.join("x") + (alone ? "" : `w${workGroupSize}t${transformsPerGroup}`);
    }
    case "split":
      return plan.parts.map(encodePlan).join("-");
    case "bluestein":
      return encodePlan(plan.convolution);
    case "real":
      return encodePlan(plan.complex);
    case "2d":
      return `${encodePlan(plan.row)}_${encodePlan(plan.column)}`;
  }
}

function decodeKernel(text: string): StockhamPlan {
  const [, list, threads = 1, transforms = 1] =
    /^([1-9]\d*(?:x[1-9]\d*)*)(?:w([1-9]\d*)t([1-9]\d*))?$/.exec(text) ?? [];
  const radices = list?.split("x").map(Number);
  if (!radices || radices.some((radix) => radix > largestRadix)) {
    throw new PlanError(
      `"${text}" is not a kernel's plan; write one as 16x16w128t8, with radices up to ${largestRadix}`,
    );
  }
  return {
    kind: "stockham",
    length: product(radices),
    radices,
    workGroupSize: Number(threads),
    transformsPerGroup: Number(transforms),
  };
}

function decodeComplex(text: string, length: number): ComplexPlan {
  const parts = text.split("-").map(decodeKernel);
  const covered = product(parts.map((part) => part.length));
  const [first] = parts;
  const plan =
    first && parts.length === 1 ? first : { kind: "split" as const, length: covered, parts };
  if (covered === length) return plan;
  if (covered >= 2 * length - 2) return { kind: "bluestein", length, convolution: plan };
  throw new PlanError(
    `the plan "${text}" covers ${covered} points, but must cover ${length}, or at least ${2 * length - 2} as a convolution`,
  );
}

/**
 * The plan that {@link encodePlan} wrote for this transform.
 *
 * @param text - A word from {@link encodePlan}.
 * @param transform - The transform that was planned, or the length of a complex one.
 * @throws {@link PlanError} if the text is no plan for it.
 * @example
 * ```js
 * import { decodePlan } from "@kernelpick/fft-planner";
 *
 * console.log(decodePlan("16x16w128t8", 256).radices); // → [ 16, 16 ]
 * ```
 */
export function decodePlan(text: string, transform: Transform | number): Plan {
  const { length, rows, real } = checkTransform(transform);
  const [rowText = "", columnText = "", ...excess] = text.split("_");
  if (excess.length > 0 || text.includes("_") !== rows > 1) {
    throw new PlanError(`the plan "${text}" must have ${rows > 1 ? "two axes" : "one axis"}`);
  }
  const complex = decodeComplex(rowText, real ? complexLength(length) : length);
  const row = real ? { kind: "real" as const, length, complex } : complex;
  return rows === 1 ? row : { kind: "2d", length, row, column: decodeComplex(columnText, rows) };
}
