/**
 * The kernel for batches of small products, where a tile would be mostly empty. Each thread sums
 * four rows of one column by itself.
 */
import { and } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { fitsGroup } from "../../../toolkit/wgsl/grid.js";
import { blockProduct } from "./block-product.js";
import { estimateDirect } from "./estimates.js";
import { readerOfA } from "./quantised-reader.js";
import { denseReader } from "./readers.js";
import { assembleShader, quadEntry } from "./shader.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";

type Group = { readonly threads: number };

/** Past this depth, the other variants' sharing of k among threads always wins. */
const mostDepth = 256;

export const direct: DefinedVariant<GemmProblem> = defineVariant<GemmProblem, Signature, Group>({
  name: "wgslDirect",
  language: "wgsl",
  tuned: ["threads"],
  specialise: (problem, device) =>
    problem.k > mostDepth ? undefined : signatureOf(problem, device),
  tunedSpace: () => ({ parameters: { threads: [64, 128] } }),
  guesses: () => [{ threads: 64 }],
  predicate: (parameters) => and(matchesSignature(parameters), fitsGroup(parameters.threads, 0)),
  emit,
  estimateMicros: (_, problem, device) => estimateDirect(problem, device),
});

function emit(parameters: Signature & Group): KernelCode {
  const [a, b] = [readerOfA(parameters), denseReader(parameters, "B", "depth")];
  const shader = assembleShader(parameters, [a, b]);
  const body = code`
    for (var depth = 0u; depth < problem.k; depth += ${a.length}) {
      ${blockProduct(a, b, ["sums"], [0])}
    }`;
  const entry = quadEntry("multiply", parameters.threads, body);
  return {
    source: `${shader.declarations}\n\n${entry.source}`,
    launches: [shader.launch("multiply", entry.groups)],
  };
}
