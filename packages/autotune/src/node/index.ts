/**
 * Runs trials in supervised child processes.
 * @module
 */
export { type DeviceList, listDevices, startBestRunner, startSiblings } from "./find-devices.js";
export { loadFamilies } from "./load-families.js";
export { type RunnerOptions, startRunner } from "./start-runner.js";
