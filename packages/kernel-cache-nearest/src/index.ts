/**
 * Trials, their stores and exports, and a cache that answers with its nearest entry.
 * @module
 */
export { deviceKey, differingField, sameDevice } from "./device-identity.js";
export { type Difference, explainMiss, type Miss, type Wanted } from "./explain-miss.js";
export { findStale, type StaleTrials } from "./find-stale.js";
export { groupBy } from "./group-by.js";
export { medianMicros } from "./median.js";
export { type Distance, type Position, positionalDistance } from "./nearest/distance.js";
export { type MiopenGemmKey, miopenGemmDistance } from "./nearest/miopengemm-distance.js";
export {
  type CacheEntry,
  NearestCache,
  type Neighbour,
  type Neighbours,
} from "./nearest/nearest-cache.js";
export { problemDistance, problemDistanceFor } from "./nearest/problem-distance.js";
export { parseTrial } from "./parse-trial.js";
export { memoryStore } from "./store/memory-store.js";
export {
  type AddResult,
  StoreError,
  type StoreStats,
  type TrialQuery,
  type TrialStore,
} from "./store/trial-store.js";
export type { ProblemSummary, RunSummary } from "./summary.js";
export type { DeviceIdentity, Failure, KernelIdentity, Outcome, Trial } from "./trial.js";
export { exportTrials, type ReadOptions, readTrials } from "./trial-lines.js";
