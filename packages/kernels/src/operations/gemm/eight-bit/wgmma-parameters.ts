/** What the warpgroup kernels for 8-bit factors compile in, and what is tuned. */
import type { WgmmaTiling } from "../cuda/wgmma-plan.js";
import type { Signature } from "./signature.js";
import type { Promotion } from "./wgmma-promotion.js";

export type ByteSpecialised = Signature & { readonly bulkStore: boolean };
export type ByteTiling = WgmmaTiling & Pick<Promotion, "stepSets">;
