import { isGated } from "@kernelpick/problem-key";
import { code, plus, times } from "../../../source-text.js";
import { productActivation } from "../../../toolkit/wgsl/activations.js";
import { numberArray } from "../../../toolkit/wgsl/arrays.js";
import type { ShaderPart } from "../../../toolkit/wgsl/bindings.js";
import { ungated } from "../gate.js";
import { offsetTerm, type Signature, storageFor } from "./signature.js";

/** `finish(row, column, sums)` turns the sums of four rows, the first of them inside C, into C. */
export function resultWriter(signature: Signature): ShaderPart {
  const vectors = signature.aligned.includes("C");
  const c = numberArray({ ...storageFor(signature, "C"), vectors });
  const { typeC: type, shaderF16 } = signature;
  const bias = signature.bias
    ? numberArray({ buffer: "bias", type, shaderF16, vectors })
    : undefined;
  const activation = productActivation(ungated(signature.activation), vectors);
  const column = `${offsetTerm(signature, "C", "problem.")}matrix * problem.strideC + column * problem.ldc`;
  const value = (i: number): string =>
    `problem.alpha * sums[${i}]${bias ? ` + decodeBias(loadBias(row + ${i}))` : ""}`;
  const pair = (i: number): string => `activate(${value(i)}) * (${value(i + 1)})`;
  const finish = isGated(signature.activation)
    ? code`
      fn finish(row: u32, column: u32, sums: vec4f) {
        let index = ${column} + row / 2;
        storeC(index, ${pair(0)});
        if (row + 2 < problem.m) { storeC(index + 1, ${pair(2)}); }
      }`
    : code`
      fn ${vectors ? "finish" : "finishOne"}(row: u32, column: u32, sum: Value) {
        let index = ${column} + row;
        var value = problem.alpha * sum;
        if (problem.beta != 0) { value += problem.beta * decodeC(loadC(index)); }
        ${bias && "value += decodeBias(loadBias(row));"}
        storeC(index, ${activation ? "activate(value)" : "value"});
      }

      ${!vectors && finishSingly()}`;
  const source = code`
    ${c.source}

    ${bias?.source}

    alias Value = ${vectors ? "vec4f" : "f32"};
    ${activation}

    ${finish}`;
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
