import type { StockhamPlan } from "../plan.js";

/** The circumstances in which a transform runs, which decide what makes it fast. */
export interface Use {
  /** Its points lie far apart, beside those of the neighbouring transforms. */
  readonly strided: boolean;
  /** It runs forwards and then backwards, with a multiplication between. */
  readonly convolved: boolean;
}

/** What the solvers need to know of whatever will run their plans. */
export interface Machine {
  /** The largest prime that has a butterfly. */
  readonly largestPrime: number;
  /** How many alternatives are worth following at each choice. */
  readonly breadth: number;
  /** Up to this length, a split is considered only when no single kernel fits. */
  readonly longestUnsplit: number;
  /** Single kernels for a length that is smooth enough; none if it does not fit on chip. */
  kernels(length: number, use: Use): StockhamPlan[];
  /** A kernel's time, where copying its points takes 1. */
  cost(kernel: StockhamPlan, use: Use): number;
}
