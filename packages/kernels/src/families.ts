import {
  builtInSchemas,
  type Fields,
  type Problem,
  ProblemError,
  SchemaRegistry,
} from "@kernelpick/problem-key";
import type { Family } from "./family.js";
import { listFamilies } from "./list-families.js";
import { attentionFamily } from "./operations/attention/family.js";
import { convFamily } from "./operations/conv/family.js";
import { gemmFamily } from "./operations/gemm/family.js";

/** The families that come with kernelpick. */
export const builtInFamilies: readonly Family[] = listFamilies({
  gemmFamily,
  attentionFamily,
  convFamily,
});

/**
 * Why none of some families serves a problem on any device, or nothing if one does.
 *
 * @param problem - The problem in question.
 * @param families - The families to ask, which are the built-in ones by default.
 * @example
 * ```js
 * import { refusalOf } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * console.log(refusalOf(gemm({ m: 8, n: 8, k: 8 }))); // → undefined
 * console.log(refusalOf(gemm({ m: 8, n: 8, k: 8, type: "c64" })));
 * ```
 */
export function refusalOf(
  problem: Problem,
  families: readonly Family[] = builtInFamilies,
): string | undefined {
  if (typeof problem?.op !== "string") {
    throw new ProblemError(
      `${JSON.stringify(problem)} is no problem; parseProblem makes one from text`,
    );
  }
  const family = families.find(({ name }) => name === problem.op);
  if (!family)
    return `there are no kernels for ${problem.op}; ${alternativesTo(problem, families)}`;
  if (family.schema && new SchemaRegistry([family.schema]).of(problem).isOpen) {
    return `the kernels for ${problem.op} take other fields; make the problem with their schema`;
  }
  return family.refusal(problem);
}

/**
 * Whether some device has a built-in kernel for the problem with these fields.
 * @internal
 */
export function hasKernelFor(op: string, fields: Fields): boolean {
  try {
    return refusalOf(builtInSchemas.make(op, fields)) === undefined;
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}

function alternativesTo({ op }: Problem, families: readonly Family[]): string {
  // The runtime's method and other libraries' functions have these names, and are row-major.
  return /^(matmul|mm|bmm|linear|dense)$/i.test(op)
    ? `write ${gemmFamily.name}: with order=row, as in ${gemmFamily.name}:m=64,n=64,k=64,order=row`
    : `the operations are ${[...new Set(families.map(({ name }) => name))].join(", ")}`;
}
