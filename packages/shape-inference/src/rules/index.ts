import type { Rule } from "../rule.js";
import { attentionRules } from "./attention.js";
import { branchingRules } from "./branching.js";
import { broadcastingRules } from "./broadcasting.js";
import { causalConvolutionRules } from "./causal-convolution.js";
import { contentDependentRules } from "./content-dependent.js";
import { convolutionRules } from "./convolution.js";
import { einsumRules } from "./einsum.js";
import { fusedAttentionRules } from "./fused-attention.js";
import { gateProjectionRules } from "./gate-projections.js";
import { generationRules } from "./generation.js";
import { imageRules } from "./image.js";
import { indexingRules } from "./indexing.js";
import { joiningRules } from "./joining.js";
import { linearAttentionRules } from "./linear-attention.js";
import { loopRules } from "./loops.js";
import { normalizationRules } from "./normalization.js";
import { packedProductRules } from "./packed-products.js";
import { poolingRules } from "./pooling.js";
import { productRules } from "./products.js";
import { quantizationRules } from "./quantization.js";
import { recurrentRules } from "./recurrent.js";
import { reductionRules } from "./reduction.js";
import { reshapingRules } from "./reshaping.js";
import { resizingRules } from "./resizing.js";
import { scanRules } from "./scans.js";
import { sequenceRules } from "./sequences.js";
import { servingAttentionRules } from "./serving-attention.js";
import { signalRules } from "./signal.js";
import { slicingRules } from "./slicing.js";
import { sparseIndexerRules } from "./sparse-indexers.js";
import { textGenerationRules } from "./text-generation.js";
import { topKRules } from "./top-k.js";
import { unaryRules } from "./unary.js";

/** The newest version of ONNX's operator set that the rules were written from. */
export const newestOpset = 28;

export const builtInRules: ReadonlyMap<string, Rule> = new Map(
  [
    attentionRules,
    branchingRules,
    broadcastingRules,
    causalConvolutionRules,
    contentDependentRules,
    convolutionRules,
    einsumRules,
    fusedAttentionRules,
    gateProjectionRules,
    generationRules,
    imageRules,
    indexingRules,
    joiningRules,
    linearAttentionRules,
    loopRules,
    normalizationRules,
    packedProductRules,
    poolingRules,
    productRules,
    quantizationRules,
    recurrentRules,
    reductionRules,
    reshapingRules,
    resizingRules,
    scanRules,
    sequenceRules,
    servingAttentionRules,
    signalRules,
    slicingRules,
    sparseIndexerRules,
    textGenerationRules,
    topKRules,
    unaryRules,
  ].flatMap((rules) => Object.entries(rules)),
);
