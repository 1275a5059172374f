import type { Size } from "../../../kernel.js";
import type { Encoding } from "../../../toolkit/wgsl/arrays.js";
import { fieldsNamed, type ShaderPart, type Uniforms } from "../../../toolkit/wgsl/bindings.js";
import { resultWriter } from "./result.js";
import { bindingCount, type Signature } from "./signature.js";

/** A product as the tiled kernels see it. Only this differs between a GEMM and a convolution. */
export interface Product {
  readonly encoding: Encoding;
  /** Sizes that the uniforms and the schedule may name, besides the problem's fields. */
  readonly derived?: Readonly<Record<string, Size>>;
  /** The integers begin with m, n, k and batch. */
  readonly uniforms: Uniforms & { readonly u32: { readonly k: Size; readonly batch: Size } };
  /** Defines `finish(row, column, sums)`, which writes four rows, the first of them inside C. */
  readonly writer: ShaderPart;
  /** Whether a binding is sure to be left for partial sums. */
  readonly canSplit: boolean;
}

const guaranteedBindings = 8;

export function canSplit(signature: Signature): boolean {
  return bindingCount(signature) < guaranteedBindings;
}

export function gemmProduct(signature: Signature): Product {
  const u32 = {
    ...fieldsNamed("m n k batch lda ldb ldc strideA strideB strideC"),
    ...(signature.offsets && fieldsNamed("offsetA offsetB offsetC")),
    // As in BLAS, the factors are not read when alpha is 0.
    k: "(k if alpha else 0)",
    batch: "batch",
  };
  return {
    encoding: signature,
    uniforms: { u32, f32: fieldsNamed("alpha beta") },
    writer: resultWriter(signature),
    canSplit: canSplit(signature),
  };
}
