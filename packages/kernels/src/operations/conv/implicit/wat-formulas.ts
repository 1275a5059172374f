import { type Formulas, formulasWith } from "../../../toolkit/wat/text.js";
import type { Signature } from "../signature.js";
import { type Steps, sizesRead } from "./gather.js";

/** The formulas of one module, with a way to write the arithmetic of gathers and scatters. */
export interface ConvFormulas extends Formulas {
  /** The integers that hold for a whole call, which every function sees. */
  readonly globals: readonly string[];
  compute(steps: Steps): string[];
}

/** The pixels in a panel of the input: a vector's worth. */
export const panelPixels = 4;

/** An expression of a gather's as a formula, in which the sizes are globals. */
export function formulaOf(text: string): string {
  return text
    .replaceAll("problem.", "")
    .replaceAll(" / ", " // ")
    .replaceAll("&&", "and")
    .replace(/\b0u\b/, "0");
}

export function convFormulas(signature: Signature): ConvFormulas {
  const globals = [
    "input",
    "bias",
    "residual",
    "output",
    "workspace",
    "lda",
    "m",
    "n",
    "k",
    ...sizesRead(signature),
  ];
  const formulas = formulasWith(globals);
  return {
    ...formulas,
    globals,
    compute: (steps) =>
      Object.entries(steps).map(([name, value]) => formulas.assign(name, formulaOf(value))),
  };
}
