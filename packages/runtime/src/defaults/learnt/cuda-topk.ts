// Written by scripts/learn-defaults.mjs.
import type { Portfolio } from "../portfolio.js";

export const portfolios: readonly Portfolio[] = [];
