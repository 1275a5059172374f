/**
 * Says which kernel rocBLAS or hipBLASLt picks, and why, by mapping AMD's Tensile files onto this
 * package's libraries. It reads files, and so needs Node.
 * @module
 */
export { type CallSettings, parseSettings } from "./call.js";
export type { TensileSolution, TunedSizes } from "./catalogue.js";
export { byPriority, type Called, type Priority } from "./priorities.js";
export type { Standing } from "./standing.js";
export {
  openTensile,
  type TensileLibrary,
  type TensileOptions,
  type TensileQuestion,
  type TensileSelection,
} from "./tensile-library.js";
