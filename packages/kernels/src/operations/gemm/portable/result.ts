import { type Predicate, satisfies } from "@kernelpick/predicates";
import type { GemmProblem, TensorType } from "@kernelpick/problem-key";
import { activated } from "../../../toolkit/portable/activations.js";
import { load, store } from "../../../toolkit/portable/storage.js";
import type { Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";
import type { Element } from "./team-product.js";

export type Epilogue = Pick<GemmProblem, "typeC" | "bias" | "activation">;

/** Gives the function that turns a sum into an element of C. An i32 one takes only a bias. */
export function resultWriter(
  k: Writer,
  { typeC, bias, activation }: Epilogue,
): (element: Element, sum: Value) => void {
  const [c, biases] = [k.buffer("c", typeC as TensorType), k.buffer("bias", typeC as TensorType)];
  return ({ matrix, row, column }, sum) => {
    const start = matrix.times(k.size("strideC")).plus(column.times(k.size("ldc")));
    const place = k.let("place", start.plus(row));
    const isFloat = sum.type === "f32";
    const result = k.variable("result", isFloat ? sum.times(k.real("alpha")) : sum);
    if (isFloat) {
      const beta = k.real("beta");
      k.when(beta.differs(0), () => k.assign(result, result.plus(load(k, c, place).times(beta))));
    }
    const biased = k.let("biased", bias ? result.plus(load(k, biases, row)) : result);
    store(k, c, place, activated(k, activation, biased));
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
