import type { Family } from "./family.js";
import { listFamilies } from "./list-families.js";
import { assembleAttention } from "./operations/attention/assemble.js";
import { simtVariants } from "./operations/attention/simt/variants.js";
import { wgsl } from "./operations/attention/simt/wgsl.js";
import { assembleConv } from "./operations/conv/assemble.js";
import { directVariant } from "./operations/conv/direct/variant.js";
import { wgslVariants } from "./operations/conv/implicit/wgsl.js";
import { assembleGemm } from "./operations/gemm/assemble.js";
import { dotProducts, universal } from "./operations/gemm/integer/portable.js";
import { unpacking } from "./operations/gemm/quantised/portable.js";
import * as products from "./operations/gemm/wgsl/index.js";

/** The built-in families for WebGPU alone, which make a smaller bundle. */
export const wgslFamilies: readonly Family[] = listFamilies({
  gemmFamily: assembleGemm({
    floats: { wgsl: products },
    integers: [dotProducts("wgsl"), universal("wgsl")],
    quantised: [unpacking("wgsl", "aligned"), unpacking("wgsl", "universal")],
  }),
  attentionFamily: assembleAttention(simtVariants(wgsl)),
  convFamily: assembleConv([...wgslVariants, directVariant("wgsl")]),
});
