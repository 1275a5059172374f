/**
 * The selector that the runtime is shipped with.
 * @module
 */
import type { Selector } from "@kernelpick/selector";
import { selectorOf } from "./portfolio.js";
import { plainLayouts, shipped } from "./portfolios.js";

/**
 * Trees learnt on an H100, for WebGPU on NVIDIA's cards. It names no kernel
 * for other devices, where the runtime takes each family's portable choice. On any WebGPU device it
 * serves as the shortlist for `autotune`. Its kernels are those for one plain layout; the runtime
 * and `autotune` make their twins for any other.
 */
export const defaultSelector: Selector = selectorOf(shipped, plainLayouts);
