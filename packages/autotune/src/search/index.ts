export { createStrategy, type StrategyName, strategyNames } from "./create-strategy.js";
export type { Strategy, StrategyOptions } from "./strategy.js";
