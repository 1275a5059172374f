import { gemmFamily, topkFamily } from "@kernelpick/kernels";
import { plainLayouts as gemmLayouts, portfolios as webGpuGemm } from "./learnt/webgpu-gemm.js";
import { plainLayouts as topkLayouts, portfolios as webGpuTopk } from "./learnt/webgpu-topk.js";
import type { PlainLayout, Shipped } from "./portfolio.js";

/** The families that have built-in trees. */
export const shipped: readonly Shipped[] = [
  { kernels: gemmFamily, portfolios: webGpuGemm },
  { kernels: topkFamily, portfolios: webGpuTopk },
];

/** Apart from the portfolios, since the runtime itself does without them. */
export const plainLayouts: readonly PlainLayout[] = [...gemmLayouts, ...topkLayouts];
