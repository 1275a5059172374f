import { rewrite } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";
import type { HasKernel } from "../kinds.js";
import { activations } from "./activations.js";
import { speltOutAttention } from "./attention.js";
import {
  biases,
  channelScales,
  convolutionResiduals,
  finalActivations,
  rescaling,
} from "./epilogues.js";
import { fallbacks } from "./fallbacks.js";
import { gatedPairs } from "./gates.js";
import { halves } from "./halves.js";
import { normAffine, speltOutNorms, widenedRows } from "./norms.js";
import { oversizedWeights } from "./oversized.js";
import { packedWeights } from "./packing.js";
import { convolutionPadding } from "./padding.js";
import { repeats } from "./repeats.js";
import { residualNorms } from "./residuals.js";
import { siblings } from "./siblings.js";

/** What the passes ask of the target. */
interface Abilities {
  readonly hasKernel: HasKernel;
  readonly maxOperandBytes: number;
  readonly packs: () => boolean;
}

/** Values equal to the outputs, which take fewer kernels, and only those that the target has. */
export function fuse(
  outputs: readonly Value[],
  { hasKernel, maxOperandBytes, packs }: Abilities,
): readonly Value[] {
  const passes = [
    [oversizedWeights, repeats()],
    [
      activations,
      speltOutNorms,
      widenedRows,
      halves,
      convolutionPadding,
      speltOutAttention(hasKernel),
      fallbacks(hasKernel),
    ],
    [normAffine, channelScales, rescaling(hasKernel), biases(hasKernel)],
    [gatedPairs(hasKernel, maxOperandBytes)],
    [siblings(maxOperandBytes)],
    [convolutionResiduals(hasKernel), finalActivations(hasKernel), residualNorms()],
    [packedWeights(packs), repeats()],
  ];
  return passes.reduce((values, patterns) => rewrite(values, ...patterns), outputs);
}
