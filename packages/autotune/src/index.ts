/**
 * The tuning loop, the verifier, the search strategies, and races against peers.
 * @module
 */
export type { Ceilings } from "@kernelpick/gpu-backend";
export { type Benchmark, type BenchOptions, type BenchRow, bench } from "./bench.js";
export { isStale, isVendors, sourceHashOf } from "./catalog.js";
export { correcting } from "./learn/corrections.js";
export type { TuningRange } from "./learn/shape-sampler.js";
export { type TimingTableOptions, timingTables } from "./learn/timing-tables.js";
export {
  type Contender,
  openTestbed,
  type Testbed,
  type TestbedOptions,
} from "./measure/open-testbed.js";
export { rankKernels } from "./rank-kernels.js";
export { type RecallOptions, type Recollection, recallTuning } from "./recall.js";
export { refusalOn } from "./refusal.js";
export type { Entrant, Job, Runner, VendorKernel } from "./runner/runner.js";
export * from "./search/index.js";
export { trialsOf } from "./trials-of.js";
export { tune } from "./tune/tune.js";
export type { Phase, TunedProblem, TuneOptions, Tuning } from "./tune/tuning.js";
export type { Verdict } from "./verify/verdict.js";
export { type VerifyOptions, verifyKernel } from "./verify/verify-kernel.js";
