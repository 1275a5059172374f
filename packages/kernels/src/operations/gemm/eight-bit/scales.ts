/** The f32 scales that turn 8-bit factors back into the numbers that they stand for. */
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Operand } from "../../../family.js";

/** The depth of a block, and the rows in one of A's. */
export const blockSide = 128;

/** One factor's scales. */
export interface Scales {
  readonly operand: string;
  /** What shares one. A `row` of B is a column of op(B). */
  readonly per: Exclude<GemmProblem["scales"], "none" | undefined>;
}

/** A's and B's scales, if there are any. */
export function scalesOf(
  problem: Pick<GemmProblem, "type" | "typeC" | "scales">,
): readonly [Scales, Scales] | undefined {
  const { type, typeC, scales = "none" } = problem;
  if (scales !== "none") {
    return [
      { operand: "scaleA", per: scales },
      { operand: "scaleB", per: scales },
    ];
  }
  if (type === "f8" || typeC !== "f32") return undefined;
  // Integers that state no scales take those of ONNX's dynamic quantisation.
  return [
    { operand: "scales", per: "row" },
    { operand: "scaleB", per: "tensor" },
  ];
}

/** Each matrix of a batch has its own scales for rows or blocks. All share any others. */
export function isPerMatrix({ scales }: Pick<GemmProblem, "scales">): boolean {
  return scales === "row" || scales === "block";
}

export function scaleOperands(problem: GemmProblem): Operand[] {
  const { m, n, k, batch } = problem;
  const blocks = Math.ceil(k / blockSide);
  const lengths = {
    tensor: [1, 1],
    row: [m, n],
    block: [Math.ceil(m / blockSide) * blocks, blocks * n],
  } as const;
  return (scalesOf(problem) ?? []).map(({ operand, per }, factor) => ({
    name: operand,
    type: "f32",
    length: (lengths[per][factor] as number) * (isPerMatrix(problem) ? batch : 1),
    access: "read",
  }));
}
