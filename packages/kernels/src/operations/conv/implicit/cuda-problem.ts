/** A convolution's sizes in CUDA, and the arithmetic on them. */
import { code, times } from "../../../source-text.js";
import { type ParameterLines, scalar } from "../../../toolkit/cuda/entry-point.js";
import type { Signature } from "../signature.js";
import { type Steps, sizesRead } from "./gather.js";

export function problemStruct(signature: Signature): string {
  return code`
    struct Problem {
      int m, n, ${sizesRead(signature).join(", ")};
    };`;
}

export function sizeParameters(signature: Signature): ParameterLines {
  const sizes = ["m", "n", "k", ...sizesRead(signature)].map((name) => scalar("int", name));
  return times(Math.ceil(sizes.length / 6), (line) => sizes.slice(6 * line, 6 * line + 6));
}

export function declareProblem(signature: Signature): string {
  return `const Problem problem{m, n, ${sizesRead(signature).join(", ")}};`;
}

export function declare(steps: Steps): string[] {
  return Object.entries(steps).map(([name, value]) => `const unsigned ${name} = ${value};`);
}
