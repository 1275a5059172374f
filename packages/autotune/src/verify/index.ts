/**
 * Verification alone, for an application that should not load the rest of the tuner.
 * @module
 */
export type { Verdict } from "./verdict.js";
export { type VerifyOptions, verifyKernel } from "./verify-kernel.js";
