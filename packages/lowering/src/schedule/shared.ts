import { inputsOf, isFormula, isView, type Value } from "../graph/value.js";

const several = "several";

/**
 * The formulas that get memory of their own: those that several kernels need, and the constant
 * ones that a run needs. Every other formula becomes part of the one kernel that uses it.
 */
export function sharedFormulas(order: readonly Value[], outputs: readonly Value[]): Set<Value> {
  const shared = new Set<Value>();
  const kernels = new Map<Value, Value | typeof several>(outputs.map((output) => [output, output]));
  for (const value of order.toReversed()) {
    const user = kernels.get(value) ?? value;
    if (isFormula(value) && user === several) shared.add(value);
    const isInlined = isView(value) || (isFormula(value) && user !== several);
    for (const input of inputsOf(value)) {
      // Each operand of a kernel is computed by a step of its own, and a concat's are its steps.
      const kernel = isInlined ? user : isFormula(value) || value.kind === "concat" ? value : input;
      const isAlone =
        (kernels.get(input) ?? kernel) === kernel && input.isConstant === value.isConstant;
      kernels.set(input, isAlone ? kernel : several);
    }
  }
  return shared;
}
