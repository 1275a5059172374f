import { defineSchema, type Schema } from "../schema.js";
import { type TensorType, writtenType } from "./tensor-type.js";
import { parseTerm } from "./term.js";
import {
  checkRank,
  countPositions,
  type Extents,
  extentFields,
  type PerAxis,
  perAxis,
  signed,
} from "./views.js";

const modes = ["constant", "edge", "reflect", "wrap"] as const;

/**
 * Copies a dense x of extents `size0` to `size5` into a dense y of extents `n0` to `n5`, where it
 * starts at `before0` to `before5`. A negative start crops.
 */
export type PadProblem = Extents &
  PerAxis<"size" | "before"> & {
    readonly op: "pad";
    readonly type: TensorType;
    readonly mode: (typeof modes)[number];
    /** The `constant`, as text, since it may be `inf`, `-inf` or `nan`. */
    readonly value: string;
  };

/** The schema of padding. */
export const padSchema: Schema<PadProblem> = defineSchema<PadProblem>({
  op: "pad",
  fields: {
    ...extentFields,
    ...perAxis("size", (axis) => ({ role: "setting", derived: `n${axis}` })),
    ...perAxis("before", () => ({ role: "setting", ...signed })),
    type: writtenType,
    mode: { role: "flag", values: modes, default: "constant" },
    value: { role: "text", default: "0" },
  },
  check: (problem) => checkRank(problem, "n", "size") ?? checkFilling(problem),
  flops: countPositions,
});

function checkFilling(problem: PadProblem): string | undefined {
  const { mode, value, size0, size1, size2, size3, size4, size5 } = problem;
  if (parseTerm(value).kind !== "number") return `value must be a number, not ${value}`;
  const isEmpty = [size0, size1, size2, size3, size4, size5].includes(0);
  if (mode === "constant" || !isEmpty || countPositions(problem) === 0) return undefined;
  return `mode=${mode} has nothing to repeat in an empty tensor`;
}
