/**
 * Other tuners' files, under Node: T1 spaces, T4 results, Kernel Tuner cache files and CSV tables.
 * Their timings can be stored as trials, or searched again without a device.
 * @module
 */
export { InterchangeError } from "./interchange-error.js";
export { maxFileBytes } from "./limits.js";
export { looksLikeRecording, readRecording } from "./read-recording.js";
export type { RecordedOutcome, RecordedRow, Recording } from "./recording.js";
export { type ReplayOptions, type ReplayRun, replay } from "./replay.js";
export { readT1Space } from "./t1.js";
export { type ImportOptions, recordedTrials } from "./trials.js";
