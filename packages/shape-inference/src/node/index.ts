/**
 * Reads a model's external data from the file system.
 * @module
 */
export { externalDataBeside } from "./external-data.js";
