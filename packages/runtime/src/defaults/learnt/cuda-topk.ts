import type { Portfolio } from "../portfolio.js";

export const portfolios: readonly Portfolio[] = [];
