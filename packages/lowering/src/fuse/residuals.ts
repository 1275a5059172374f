import { second } from "../graph/kernels.js";
import type { Pattern } from "../graph/rewrite.js";
import { isFormula, make, type Value } from "../graph/value.js";
import { argumentsOf } from "./match.js";

/** A norm takes in the sum before it, and also writes that out if anything else needs it. */
export function residualNorms(): Pattern {
  /** For a sum that has been taken in, the norm as it was and as it is now. */
  const fused = new Map<Value, { before: Value<"norm">; after: Value }>();
  return (value, around) => {
    if (value.kind === "norm") {
      const { before, after } = fused.get(value.inputs.x) ?? {};
      const isSame =
        before?.inputs.scale === value.inputs.scale &&
        before?.inputs.bias === value.inputs.bias &&
        before?.epsilon === value.epsilon &&
        before.centred === value.centred;
      return isSame ? after : undefined;
    }
    const [x, residual] = argumentsOf(value, "add");
    // An addend that is not in memory would take a step, in which the sum is free.
    const isUnstored = (part: Value): boolean =>
      (isFormula(part) && around.isPrivate(part)) ||
      part.kind === "expand" ||
      part.kind === "literal";
    if (!x || !residual || [x, residual].some(isUnstored)) return;
    const before = around.users(value).find((user): user is Value<"norm"> => {
      const { scale, bias } = user.kind === "norm" ? user.inputs : {};
      return user.kind === "norm" && [scale, bias].every((vector) => vector?.isConstant ?? true);
    });
    if (!before || value.isConstant) return undefined;
    const after = make({
      ...before,
      inputs: { ...before.inputs, x, residual },
      sum: !around.isPrivate(value),
    });
    const total = around.isPrivate(value) ? value : second(after);
    fused.set(total, { before, after });
    return total;
  };
}
