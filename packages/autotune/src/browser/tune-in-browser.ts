import { tune } from "../tune/tune.js";
import type { TuneOptions, Tuning } from "../tune/tuning.js";
import { withoutTag } from "./run-identity.js";
import { type BrowserOptions, withSession } from "./session.js";

/** The options of `tune`, with a browser's worker and store in place of the caller's. */
export type BrowserTuneOptions = BrowserOptions &
  Omit<TuneOptions, "runners" | "store" | "families" | "vendor">;

/**
 * The whole search of `tune`, going on from the trials that this browser has kept. Learning holds
 * the calling thread for a moment, so a page that must stay smooth calls it from a worker.
 *
 * @param options - The problems, the back end or device, and the budget.
 * @example
 * ```js
 * import { tuneInBrowser } from "@kernelpick/autotune/browser";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const { problems } = await tuneInBrowser({
 *   backend: "wasm",
 *   problems: [{ problem: gemm({ m: 64, n: 32, k: 48 }) }],
 *   budgetSeconds: 5,
 * });
 * console.log(problems[0].key); // → gemm:m=64,n=32,k=48
 * ```
 */
export function tuneInBrowser(options: BrowserTuneOptions): Promise<Tuning> {
  return withSession(options, async (equipment, tag) => {
    const { selector, ...tuning } = await tune({ ...options, ...equipment });
    return { ...tuning, selector: selector && withoutTag(selector, tag) };
  });
}
