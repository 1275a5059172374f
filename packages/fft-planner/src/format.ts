import type { Plan } from "./plan.js";

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

function describe(plan: Plan): [heading: string, children: readonly Plan[]] {
  switch (plan.kind) {
    case "stockham": {
      const threads = counted(plan.workGroupSize, "thread");
      const transforms = counted(plan.transformsPerGroup, "transform");
      const radices = plan.radices.join(" × ");
      return [`stockham ${plan.length} = ${radices} (${threads}, ${transforms} per group)`, []];
    }
    case "split": {
      const lengths = plan.parts.map((part) => part.length).join(" × ");
      return [`split ${plan.length} = ${lengths}`, plan.parts];
    }
    case "bluestein":
      return [`bluestein ${plan.length}, padded to ${plan.convolution.length}`, [plan.convolution]];
    case "real": {
      const how = plan.complex.length < plan.length ? "packed into half" : "widened to complex";
      return [`real ${plan.length}, ${how}`, [plan.complex]];
    }
    case "2d":
      return [`2d ${plan.column.length} rows of ${plan.length}`, [plan.row, plan.column]];
  }
}

/**
 * A plan as a tree of text, with a line for each step.
 *
 * @param plan - A plan from {@link planFft} or {@link rankPlans}.
 * @example
 * ```js
 * import { formatPlan, planFft } from "@kernelpick/fft-planner";
 *
 * console.log(formatPlan(planFft({ length: 640, rows: 480, real: true })));
 * ```
 */
export function formatPlan(plan: Plan): string {
  const [heading, children] = describe(plan);
  const branches = children.map((child, index) => {
    const [branch, trunk] = index === children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    return branch + formatPlan(child).replaceAll("\n", `\n${trunk}`);
  });
  return [heading, ...branches].join("\n");
}
