import type { Field } from "../field.js";
import { defineSchema, type Schema } from "../schema.js";
import { type TensorType, tensorTypes, writtenType } from "./tensor-type.js";
import { type OperandName, operandNames, parseTerm, subterms } from "./term.js";
import {
  checkRank,
  countPositions,
  type Extents,
  extentFields,
  type FieldsOf,
  type IndexedAxis,
  indexedAxisFields,
  perAxis,
  type View,
  viewFields,
} from "./views.js";

/** An operand of type `index` has no buffer: its value is its position. */
type Inputs = View<OperandName> &
  IndexedAxis<OperandName> & { readonly [Type in `${OperandName}Type`]: TensorType | "index" };

/**
 * y = a formula of the operands `a` to `l`, at every position of up to six axes. In the formula,
 * `a[i]` reads `i × aStep` elements further on, where a negative `i` counts back from `aCount`.
 */
export type ElementwiseProblem = Extents &
  Inputs &
  View<"y"> & { readonly op: "elementwise"; readonly formula: string; readonly yType: TensorType };

/** With the result, they take the eight bindings that every WebGPU device has. */
const mostBuffers = 7;
const inputType: Field = { role: "type", values: [...tensorTypes, "index"], default: "f32" };
const inputFields: FieldsOf<Inputs> = Object.assign(
  {},
  ...operandNames.map((name) => ({
    [`${name}Type`]: inputType,
    ...viewFields(name),
    ...indexedAxisFields(name),
  })),
);

/** The schema of elementwise work, copies and gathers. */
export const elementwiseSchema: Schema<ElementwiseProblem> = defineSchema<ElementwiseProblem>({
  op: "elementwise",
  fields: {
    formula: { role: "text" },
    ...extentFields,
    ...inputFields,
    yType: writtenType,
    ...viewFields("y"),
    ...perAxis("y", (axis) => ({
      role: "stride",
      least: -(2 ** 31),
      derived: axis === 0 ? 1 : ["*", `y${axis - 1}`, `n${axis - 1}`],
    })),
  },
  operands: [],
  check: (problem) => checkRank(problem, "n") ?? checkOperands(problem),
  flops: countPositions,
});

function checkOperands(problem: ElementwiseProblem): string | undefined {
  const buffers = new Set<string>();
  for (const term of subterms(parseTerm(problem.formula)).values()) {
    if (term.kind !== "operand") continue;
    if (problem[`${term.name}Type`] !== "index") buffers.add(term.name);
    if (term.index && problem[`${term.name}Count`] === 0 && countPositions(problem) > 0) {
      return `${term.text} has nothing to choose from, since ${term.name}Count is 0`;
    }
  }
  if (buffers.size <= mostBuffers) return undefined;
  return `a formula reads at most ${mostBuffers} buffers, not ${buffers.size}`;
}
