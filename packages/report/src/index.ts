/**
 * A tuning run's results as one HTML page.
 * @module
 */
export { renderProgress } from "./charts/progress.js";
export { type Qualifiers, qualifiersOf } from "./headlines.js";
export { type Evidence, renderReport } from "./render-report.js";
export {
  type Results,
  resultsOf,
  type SkippedWork,
  type Totals,
  type WorkloadOutline,
} from "./results.js";
export type { ProblemResult, Run } from "./run.js";
