export type * from "./trial.js";
