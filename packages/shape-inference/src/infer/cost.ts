import { elementBits } from "../data-type.js";
import { giveUp } from "../errors.js";
import { multiply, product } from "../extent/arithmetic.js";
import { ceilDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { Tensor } from "../tensor.js";
import type { Work } from "../work.js";

export const elementsOf = (tensor: Tensor | undefined): Extent =>
  tensor ? product(tensor.shape ?? giveUp()) : 0;

export function bytesOf(tensor: Tensor | undefined): Extent {
  if (!tensor) return 0;
  const bits = (tensor.dtype && elementBits[tensor.dtype]) ?? giveUp();
  return ceilDivide(multiply(elementsOf(tensor), bits), 8);
}

export function workFlops(work: Work): Extent {
  switch (work.kind) {
    case "product":
      return product([2, work.rows, work.columns, work.depth, work.batch ?? 1, work.repeats ?? 1]);
    case "fourier": {
      // The customary 5 n log2 n, halved for a real signal. Extents have no logarithm.
      const n = typeof work.length === "number" ? work.length : giveUp();
      return multiply(work.batch, Math.round((work.real ? 2.5 : 5) * n * Math.log2(n || 1)));
    }
    case "selection":
      return product([work.rows, work.length, work.inner]);
  }
}
