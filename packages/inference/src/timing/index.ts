/**
 * Makes up a model's inputs, and times its runs, as `kernelpick run` and the tuning page do.
 * @module
 */
export { type GivenArray, type SampleOptions, sampleFeeds } from "./sample-feeds.js";
export { timeRuns } from "./time-runs.js";
