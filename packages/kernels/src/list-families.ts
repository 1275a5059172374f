import type { Family } from "./family.js";
import { cumsumFamily } from "./operations/cumsum/family.js";
import { elementwiseFamily } from "./operations/elementwise/family.js";
import { fftFamily } from "./operations/fft/index.js";
import { gridSampleFamily } from "./operations/grid-sample/family.js";
import { normFamily } from "./operations/norm/family.js";
import { packFamily } from "./operations/pack/family.js";
import { padFamily } from "./operations/pad/family.js";
import { poolFamily } from "./operations/pool/family.js";
import { reduceFamily } from "./operations/reduce/family.js";
import { resizeFamily } from "./operations/resize/family.js";
import { scatterFamily } from "./operations/scatter/family.js";
import { softmaxFamily } from "./operations/softmax/family.js";
import { topkFamily } from "./operations/topk/index.js";

/** The families with so much code in each language that a bundle gains by leaving some out. */
type Large = Readonly<Record<"gemmFamily" | "attentionFamily" | "convFamily", Family>>;

/** The built-in families, with the given editions of the large ones. */
export function listFamilies({ gemmFamily, attentionFamily, convFamily }: Large): Family[] {
  return [
    gemmFamily,
    fftFamily,
    topkFamily,
    softmaxFamily,
    normFamily,
    attentionFamily,
    convFamily,
    elementwiseFamily,
    reduceFamily,
    cumsumFamily,
    gridSampleFamily,
    packFamily,
    padFamily,
    poolFamily,
    resizeFamily,
    scatterFamily,
  ];
}
