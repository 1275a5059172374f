import { type Predicate, satisfies } from "@kernelpick/predicates";
import { type GemmProblem, isGated, type TensorType } from "@kernelpick/problem-key";
import { activated } from "../../../toolkit/portable/activations.js";
import { load, store } from "../../../toolkit/portable/storage.js";
import type { Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";
import { ungated } from "../gate.js";
import type { Finish } from "./team-product.js";

export type Epilogue = Pick<GemmProblem, "typeC" | "bias" | "activation">;

/** Gives the function that turns a sum into an element of C. An i32 one takes only a bias. */
export function resultWriter(k: Writer, { typeC, bias, activation }: Epilogue): Finish {
  const [c, biases] = [k.buffer("c", typeC as TensorType), k.buffer("bias", typeC as TensorType)];
  const withBias = (value: Value, row: Value): Value =>
    k.let("biased", bias ? value.plus(load(k, biases, row)) : value);
  return ({ matrix, row, column }, sum, next) => {
    const start = matrix.times(k.size("strideC")).plus(column.times(k.size("ldc")));
    if (isGated(activation) && next) {
      k.when(row.and(1).equals(0), () => {
        const gate = withBias(sum.times(k.real("alpha")), row);
        const up = withBias(next().times(k.real("alpha")), row.plus(1));
        const place = k.let("place", start.plus(row.shiftedRight(1)));
        store(k, c, place, activated(k, ungated(activation), gate).times(up));
      });
      return;
    }
    const place = k.let("place", start.plus(row));
    const isFloat = sum.type === "f32";
    const result = k.variable("result", isFloat ? sum.times(k.real("alpha")) : sum);
    if (isFloat) {
      const beta = k.real("beta");
      k.when(beta.differs(0), () => k.assign(result, result.plus(load(k, c, place).times(beta))));
    }
    store(k, c, place, activated(k, ungated(activation), withBias(result, row)));
  };
}

/** Upper bounds of the elements that each matrix spans. */
export const spans = {
  a: "(batch - 1) * strideA + lda * (k if transA == 'N' else m)",
  b: "(batch - 1) * strideB + ldb * (n if transB == 'N' else k)",
  c: "(batch - 1) * strideC + ldc * n",
};

/** Portable kernels count elements in i32, and give each buffer one binding. */
export function isWithinReach(elements: string, elementBytes: number): Predicate {
  return satisfies(
    `${elements} <= min(${2 ** 31 - 1}, device.limits.bindingBytes / ${elementBytes})`,
  );
}
