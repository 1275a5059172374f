import { attentionLowerings } from "./attention.js";
import { convolutionLowerings } from "./convolution.js";
import { einsumLowerings } from "./einsum.js";
import { elementwiseLowerings } from "./elementwise.js";
import { fusedAttentionLowerings } from "./fused-attention.js";
import { generationLowerings } from "./generation.js";
import { groupedAttentionLowerings } from "./grouped-attention.js";
import { hostLowerings } from "./host.js";
import { indexingLowerings } from "./indexing.js";
import { movementLowerings } from "./movement.js";
import type { Lowering } from "./node.js";
import { normalizationLowerings } from "./normalization.js";
import { poolingLowerings } from "./pooling.js";
import { productLowerings } from "./products.js";
import { quantizationLowerings } from "./quantization.js";
import { reductionLowerings } from "./reduction.js";
import { resizingLowerings } from "./resizing.js";
import { rotaryLowerings } from "./rotary.js";
import { samplingLowerings } from "./sampling.js";
import { signalLowerings } from "./signal.js";

/** By operator. If and Loop are not here, as they shape the stages. */
export const lowerings: ReadonlyMap<string, Lowering> = new Map(
  [
    attentionLowerings,
    convolutionLowerings,
    einsumLowerings,
    elementwiseLowerings,
    fusedAttentionLowerings,
    generationLowerings,
    groupedAttentionLowerings,
    hostLowerings,
    indexingLowerings,
    movementLowerings,
    normalizationLowerings,
    poolingLowerings,
    productLowerings,
    quantizationLowerings,
    reductionLowerings,
    resizingLowerings,
    rotaryLowerings,
    samplingLowerings,
    signalLowerings,
  ].flatMap((each) => Object.entries(each)),
);
