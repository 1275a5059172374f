import { portfolios as cudaGemm } from "./learnt/cuda-gemm.js";
import { portfolios as cudaTopk } from "./learnt/cuda-topk.js";
import { portfolios as webGpuGemm } from "./learnt/webgpu-gemm.js";
import { portfolios as webGpuTopk } from "./learnt/webgpu-topk.js";
import type { Portfolio } from "./portfolio.js";

export const gemmPortfolios: readonly Portfolio[] = [...cudaGemm, ...webGpuGemm];
export const topkPortfolios: readonly Portfolio[] = [...cudaTopk, ...webGpuTopk];
