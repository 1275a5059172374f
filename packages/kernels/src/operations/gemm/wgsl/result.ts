import { code, plus, times } from "../../../source-text.js";
import { activationFunction } from "../../../toolkit/wgsl/activations.js";
import { numberArray } from "../../../toolkit/wgsl/arrays.js";
import type { ShaderPart } from "../../../toolkit/wgsl/bindings.js";
import { offsetTerm, type Signature, storageFor } from "./signature.js";

/** `finish(row, column, sums)` turns the sums of four rows, the first of them inside C, into C. */
export function resultWriter(signature: Signature): ShaderPart {
  const vectors = signature.aligned.includes("C");
  const c = numberArray({ ...storageFor(signature, "C"), vectors });
  const { typeC: type, shaderF16 } = signature;
  const bias = signature.bias
    ? numberArray({ buffer: "bias", type, shaderF16, vectors })
    : undefined;
  const activation = activationFunction(signature.activation, vectors);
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

    ${!vectors && finishSingly()}`;
  return { bindings: [...c.bindings, ...(bias?.bindings ?? [])], source };
}

/** Defines `finish` through a `finishOne` that takes a single sum. */
export function finishSingly(): string {
  const finishOne = (row: number): string =>
    `if (${plus("row", row)} < problem.m) { finishOne(${plus("row", row)}, column, sums[${row}]); }`;
  return code`
    fn finish(row: u32, column: u32, sums: vec4f) {
      ${times(4, finishOne)}
    }`;
}
