/**
 * A reader gives a kernel short runs of a factor, whatever its layout and type. A position in A or
 * B is `outer`, along m or n, and `depth`, along k. `fetchX(outer, depth)` starts to load the run
 * at that position, as a `RunX`.
 */

import { code, plus, times } from "../../../source-text.js";
import { numberArray } from "../../../toolkit/wgsl/arrays.js";
import type { ShaderPart } from "../../../toolkit/wgsl/bindings.js";
import { offsetTerm, type Signature, storageFor } from "./signature.js";

export type Factor = "A" | "B";
export type Direction = "outer" | "depth";

export interface Reader extends ShaderPart {
  readonly factor: Factor;
  /** The axis along which a run lies. */
  readonly direction: Direction;
  /** The elements in a run: a multiple of 4. */
  readonly length: number;
  /** An expression for four of a fetched run's elements, as a `vec4f`. */
  quad(run: string, index: number): string;
}

export function contiguousDirection({ transA, transB }: Signature, factor: Factor): Direction {
  return (factor === "A" ? transA === "N" : transB !== "N") ? "outer" : "depth";
}

/** Runs of four numbers, with zeros in place of those outside the matrix. */
export function denseReader(
  signature: Signature,
  factor: Factor,
  direction: Direction = contiguousDirection(signature, factor),
): Reader {
  const buffer = factor.toLowerCase();
  const contiguous = contiguousDirection(signature, factor);
  const vectors = signature.aligned.includes(factor) && direction === contiguous;
  const array = numberArray({ ...storageFor(signature, factor), vectors });
  const extents = { outer: factor === "A" ? "problem.m" : "problem.n", depth: "problem.k" };
  const across = direction === "outer" ? "depth" : "outer";
  const strided = contiguous === "outer" ? "depth" : "outer";
  const leading = `problem.ld${buffer}`;
  const start = `${offsetTerm(signature, factor, "problem.")}matrix * problem.stride${factor}`;
  const index = `${start} + ${strided} * ${leading} + ${contiguous}`;

  const loadOne = (element: number): string => {
    const inside = `${plus(direction, element)} < ${extents[direction]}`;
    const isAdjacent = direction === contiguous || element === 0;
    const place = isAdjacent ? plus("index", element) : `index + ${element} * ${leading}`;
    return `if (${inside}) { run[${element}] = decode${factor}(load${factor}(${place})); }`;
  };
  const body = vectors
    ? `if (outer < ${extents.outer} && depth < problem.k) { run = load${factor}(${index}); }`
    : code`
        if (${across} < ${extents[across]}) {
          let index = ${index};
          ${times(4, loadOne)}
        }`;
  const source = code`
    ${array.source}

    alias Run${factor} = ${vectors ? `Raw${factor}` : "vec4f"};
    fn fetch${factor}(outer: u32, depth: u32) -> Run${factor} {
      var run: Run${factor};
      ${body}
      return run;
    }`;
  const quad = (run: string): string => (vectors ? `decode${factor}(${run})` : run);
  return { bindings: array.bindings, source, factor, direction, length: 4, quad };
}
