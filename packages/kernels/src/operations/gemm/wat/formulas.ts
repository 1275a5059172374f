import { type Formulas, formulasWith } from "../../../toolkit/wat/text.js";

/** The integers that hold for a whole call, which every function sees. Distances are in bytes. */
export const globalIntegers = ["bias", "workspace", "m", "n", "k", "lda", "ldb", "ldc"] as const;

/** Those of block-quantised weights. `blocks` counts one row's. */
export const weightIntegers = ["scales", "zeroPoints", "blocks"] as const;

export const formulas: Formulas = formulasWith([...globalIntegers, ...weightIntegers]);
