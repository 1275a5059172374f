import { TreeError, validateForest, validateRankingTree } from "@kernelpick/decision-tree";
import {
  childrenOf,
  type Library,
  type MapLibrary,
  type TableLibrary,
  type TreeLibrary,
} from "../library.js";
import { type Selector, SelectorError } from "../selector.js";

function tableFault({ features, match, rows }: TableLibrary): string | undefined {
  const needsNumbers = typeof match === "string" && match !== "exact";
  for (const [at, { key }] of rows.entries()) {
    if (key.length !== features.length) {
      return `row ${at} has a key of ${key.length} values, for ${features.length} features`;
    }
    if (needsNumbers && key.some((value) => typeof value !== "number")) {
      return `row ${at}: ${match} distance needs a key of numbers`;
    }
  }
  return undefined;
}

function positionFault(positions: readonly number[], kernelCount: number): string | undefined {
  const stray = positions.find((at) => !(Number.isInteger(at) && at >= 0 && at < kernelCount));
  return stray === undefined ? undefined : `there is no kernel ${stray} among ${kernelCount}`;
}

function mapFault({ entries }: MapLibrary): string | undefined {
  const seen = new Set<unknown>();
  for (const { value } of entries) {
    if (seen.has(value)) return `${JSON.stringify(value)} is listed twice`;
    seen.add(value);
  }
  return undefined;
}

function treeFault(validate: () => void): string | undefined {
  try {
    validate();
    return undefined;
  } catch (error) {
    if (error instanceof TreeError) return error.message;
    throw error;
  }
}

function validateTree({ corrections, ...tree }: TreeLibrary, kernelCount: number): void {
  validateRankingTree(tree, tree.features.length, kernelCount);
  if (!corrections) return;
  const leaves = corrections.leaves.map((region) => region.map(([kernel]) => kernel));
  validateTree({ ...tree, ...corrections, leaves }, kernelCount);
}

function faultOf(library: Library, kernelCount: number): string | undefined {
  switch (library.kind) {
    case "single":
      return positionFault([library.kernel], kernelCount);
    case "fallback":
      return positionFault(library.kernels, kernelCount);
    case "table":
      return tableFault(library);
    case "map":
      return mapFault(library);
    case "forest": {
      const trees = library.trees.map(({ splits }) => ({ splits, value: undefined }));
      return treeFault(() => validateForest({ trees }, library.features.length));
    }
    case "tree":
      return treeFault(() => validateTree(library, kernelCount));
    case "rows":
    case "planner":
      return undefined;
  }
}

function validateLibrary(library: Library, kernelCount: number, place: string): void {
  const fault = faultOf(library, kernelCount);
  if (fault) throw new SelectorError(`${place}: ${fault}`);
  for (const [path, child] of childrenOf(library)) {
    validateLibrary(child, kernelCount, `${place}.${path}`);
  }
}

/**
 * Makes a selector from kernels and a library built by hand.
 *
 * @param parts - The kernels, and the library that names them by position.
 * @throws {@link SelectorError} with the place of a malformed tree, key or kernel position.
 * @example
 * ```js
 * import { always, multipleOf } from "@kernelpick/predicates";
 * import { gemm } from "@kernelpick/problem-key";
 * import { createSelector, select } from "@kernelpick/selector";
 *
 * const selector = createSelector({
 *   kernels: [
 *     { name: "vector4", predicate: multipleOf("k", 4) },
 *     { name: "scalar", predicate: always },
 *   ],
 *   library: { kind: "fallback", kernels: [0, 1] },
 * });
 * console.log(select(selector, gemm({ m: 8, n: 8, k: 7 })).kernel?.name); // → scalar
 * ```
 */
export function createSelector(
  parts: Pick<Selector, "kernels" | "library"> & Partial<Selector>,
): Selector {
  const { kernels, library, ...about } = parts;
  validateLibrary(library, kernels.length, "library");
  return { format: "kernelpick-selector", version: 1, devices: [], ...about, kernels, library };
}
