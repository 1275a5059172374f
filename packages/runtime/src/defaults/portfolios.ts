import { gemmFamily, topkFamily } from "@kernelpick/kernels";
import type { Kernels } from "../operations/kernels.js";
import { portfolios as cudaGemm } from "./learnt/cuda-gemm.js";
import { portfolios as cudaTopk } from "./learnt/cuda-topk.js";
import { portfolios as webGpuGemm } from "./learnt/webgpu-gemm.js";
import { portfolios as webGpuTopk } from "./learnt/webgpu-topk.js";
import type { Portfolio, Shipped } from "./portfolio.js";

/** The families that have built-in trees. */
export const shipped: readonly Shipped[] = [
  { kernels: gemmFamily, portfolios: [...cudaGemm, ...webGpuGemm] },
  { kernels: topkFamily, portfolios: [...cudaTopk, ...webGpuTopk] },
];

export function portfoliosOf(family: Kernels): readonly Portfolio[] {
  return shipped.find(({ kernels }) => kernels === family)?.portfolios ?? [];
}
