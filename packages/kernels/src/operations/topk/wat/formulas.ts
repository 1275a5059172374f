import { type Formulas, formulasWith } from "../../../toolkit/wat/text.js";

/** Every function sees the length of a line, and how many of its values to keep. */
export const formulas: Formulas = formulasWith(["n", "k"]);
