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
 */
export function tuneInBrowser(options: BrowserTuneOptions): Promise<Tuning> {
  return withSession(options, async (equipment, tag) => {
    const { selector, ...tuning } = await tune({ ...options, ...equipment });
    return { ...tuning, selector: selector && withoutTag(selector, tag) };
  });
}
