import type { GemmProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { assembleGemm } from "./assemble.js";
import * as cuda from "./cuda/index.js";
import { byteMma } from "./eight-bit/mma.js";
import { byteWgmma } from "./eight-bit/wgmma.js";
import { transposedWgmma } from "./eight-bit/wgmma-transposed.js";
import { dotProducts, universal } from "./integer/portable.js";
import { widened } from "./integer/wat.js";
import { quantisedMma } from "./quantised/mma.js";
import { unpacking } from "./quantised/portable.js";
import { quantisedWgmma } from "./quantised/wgmma.js";
import * as wat from "./wat/index.js";
import * as wgsl from "./wgsl/index.js";

const gpus = ["cuda", "wgsl"] as const;

/** Matrix products: C = activation(alpha · op(A) · op(B) + beta · C + bias). */
export const gemmFamily: Family<GemmProblem> = assembleGemm({
  floats: { cuda, wgsl, wat },
  bytes: [byteWgmma, transposedWgmma, byteMma],
  integers: [...gpus.map(dotProducts), widened, ...[...gpus, "wat" as const].map(universal)],
  quantised: [
    quantisedWgmma,
    quantisedMma,
    ...gpus.flatMap((gpu) => [unpacking(gpu, "aligned"), unpacking(gpu, "universal")]),
  ],
});
