import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant, type Untuned } from "../../../define-variant.js";
import { gemmProduct } from "./product.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { emitSimt, estimateSimt, type SimtParameters } from "./simt.js";

function tiling(signature: Signature): SimtParameters {
  const tile = { tileM: 64, tileN: 64, tileK: 16, threadM: 4, threadN: 4, stages: 2 };
  return { ...signature, ...tile, vectorA: 1, vectorB: 1, sharing: "split", fill: 2 };
}

/** The last resort: a modest tile with single loads and 64-bit sizes, which every card can run. */
export const universal: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Signature,
  Untuned
>({
  name: "cuda-universal",
  language: "cuda",
  tuned: [],
  specialise: signatureOf,
  tunedSpace: () => ({ parameters: {} }),
  predicate: matchesSignature,
  emit: (signature) => emitSimt(tiling(signature), gemmProduct(signature, "long long")),
  estimateMicros: (signature, problem, device) => estimateSimt(tiling(signature), problem, device),
});
