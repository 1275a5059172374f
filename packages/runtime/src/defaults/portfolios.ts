import { gemmFamily, topkFamily } from "@kernelpick/kernels";
import type { Kernels } from "../operations/kernels.js";
import { portfolios as webGpuGemm } from "./learnt/webgpu-gemm.js";
import { portfolios as webGpuTopk } from "./learnt/webgpu-topk.js";
import type { Portfolio, Shipped } from "./portfolio.js";

/** The families that have built-in trees. */
export const shipped: readonly Shipped[] = [
  { kernels: gemmFamily, portfolios: webGpuGemm },
  { kernels: topkFamily, portfolios: webGpuTopk },
];

export function portfoliosOf(family: Kernels): readonly Portfolio[] {
  return shipped.find(({ kernels }) => kernels === family)?.portfolios ?? [];
}
