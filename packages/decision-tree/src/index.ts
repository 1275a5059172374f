/**
 * Decision trees and forests over numeric keys: validate them, ask them, and train them on costs.
 * @module
 */
export { chooseFromForest, type Forest, type ForestOptions, validateForest } from "./forest.js";
export { type FormatOptions, formatTree } from "./format.js";
export type { DescribeChoice } from "./learn/cells.js";
export type { EstimateCost } from "./learn/estimates.js";
export type { Example, Sample, Situation } from "./learn/examples.js";
export { fitTree } from "./learn/fit.js";
export {
  growPortfolio,
  type PortfolioStep,
  portfolioSteps,
  worthwhileSteps,
} from "./learn/portfolio.js";
export { type TrainedTree, type TrainOptions, trainTree } from "./learn/train.js";
export {
  findLeaf,
  type NamedKey,
  no,
  type RankingTree,
  rank,
  type Split,
  type Trace,
  TreeError,
  verdict,
  yes,
} from "./tree.js";
export { validateRankingTree, validateVerdictTree } from "./validate.js";
