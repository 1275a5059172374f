export type { Verdict } from "./verify/verifier.js";
export { type VerifyOptions, verifyKernel } from "./verify/verify-kernel.js";
