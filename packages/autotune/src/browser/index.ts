/**
 * Tunes in a browser: trials run in a supervised Web Worker, and are kept in IndexedDB.
 * @module
 */
export { type AutotuneOptions, autotune } from "./autotune.js";
export { serveTrials } from "./serve-trials.js";
export type { BrowserOptions } from "./session.js";
export { type BrowserTuneOptions, tuneInBrowser } from "./tune-in-browser.js";
export { startWorkerRunner } from "./worker-runner.js";
