import { code, times } from "../../../source-text.js";
import { normalTail } from "../gelu.js";
import { numberArray, type Piece } from "./arrays.js";
import { plus } from "./plus.js";
import { offsetTerm, type Signature } from "./signature.js";

const [leading, ...lower] = normalTail.coefficients;

const activations: Readonly<Record<Signature["activation"], string>> = {
  none: "",
  relu: "fn activate(x: Value) -> Value { return max(x, Value()); }",
  gelu: code`
    fn activate(x: Value) -> Value {
      let t = min(abs(x), Value(${normalTail.reach}));
      var power = Value(${leading});
      ${lower.map((coefficient) => `power = power * t + ${coefficient};`)}
      ${times(4, () => "power *= power;").join(" ")}
      return max(x, Value()) - 0.5 * t / power;
    }`,
};

/** `finish(row, column, sums)` turns the sums of four rows, the first of them inside C, into C. */
export function resultWriter(signature: Signature): Piece {
  const vectors = signature.aligned.includes("C");
  const c = numberArray(signature, { buffer: "c", vectors, writable: true });
  const bias = signature.bias ? numberArray(signature, { buffer: "bias", vectors }) : undefined;
  const activation = activations[signature.activation];
  const finishOne = (row: number): string =>
    `if (${plus("row", row)} < problem.m) { finishOne(${plus("row", row)}, column, sums[${row}]); }`;
  const source = code`
    ${c.source}

    ${bias?.source}

    alias Value = ${vectors ? "vec4f" : "f32"};
    ${activation}

    fn ${vectors ? "finish" : "finishOne"}(row: u32, column: u32, sum: Value) {
      let index = ${offsetTerm(signature, "C", "problem.")}matrix * problem.strideC + column * problem.ldc + row;
      var value = problem.alpha * sum;
      if (problem.beta != 0) { value += problem.beta * decodeC(loadC(index)); }
      ${bias && "value += decodeBias(loadBias(row));"}
      storeC(index, ${activation ? "activate(value)" : "value"});
    }

    ${
      !vectors &&
      code`
        fn finish(row: u32, column: u32, sums: vec4f) {
          ${times(4, finishOne)}
        }`
    }`;
  return { bindings: [...c.bindings, ...(bias?.bindings ?? [])], source };
}
