import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { evaluateFeature, type Subject, subjectOf } from "./feature.js";
import type { Library } from "./library.js";
import { Search } from "./search.js";
import type { Selection, SelectOptions } from "./selection.js";
import type { Selector, SelectorKernel } from "./selector.js";

/**
 * The best kernel for a problem, the next best if wanted, and how they were reached.
 *
 * @param selector - The selector to ask.
 * @param problem - The problem, in its canonical form.
 * @param options - The device, how many kernels to rank, which to accept, and whether to explain.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { gemm } from "@kernelpick/problem-key";
 * import { parseSelector, select } from "@kernelpick/selector";
 *
 * const selector = parseSelector(readFileSync("kernelpick-out/selector.json", "utf8"));
 * const { kernel, via, ranking } = select(selector, gemm({ m: 100, n: 40, k: 64 }), { top: 3 });
 * console.log(kernel?.name, via, ranking.length);
 * ```
 */
export function select(
  selector: Selector,
  problem: Problem,
  options: SelectOptions = {},
): Selection {
  const subject = subjectOf(problem, options.device ?? selector.devices[0]);
  const search = new Search(selector.kernels, subject, options);
  search.visit(selector.library);
  const ranking = [...search.ranking];
  const { depth: _, ...route } = search.route;
  return {
    kernel: ranking[0] ?? null,
    ...route,
    ranking,
    ...(search.steps && { steps: search.steps }),
  };
}

function reachable(library: Library, subject: Subject): number[] {
  const within = (holders: readonly { library: Library }[]): number[] =>
    holders.flatMap((holder) => reachable(holder.library, subject));
  switch (library.kind) {
    case "single":
      return [library.kernel];
    case "tree":
      return library.leaves.flat();
    case "rows":
      return within(library.rows.filter((row) => holds(row.predicate, subject.scope)));
    case "map": {
      const value = evaluateFeature(library.feature, subject);
      return within(library.entries.filter((entry) => entry.value === value));
    }
    case "table":
      return within(library.rows);
    case "forest":
      return within(library.trees);
    case "fallback":
    case "planner":
      return [];
  }
}

/**
 * Every kernel that can run a problem, in the selector's order: those of all matching rows, all
 * table entries and all trees, whatever their distances and verdicts. Fallbacks are left out.
 *
 * @param selector - The selector to ask.
 * @param problem - The problem, in its canonical form.
 * @param options - The device, and which kernels to accept.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { gemm } from "@kernelpick/problem-key";
 * import { parseSelector, selectAll } from "@kernelpick/selector";
 *
 * const selector = parseSelector(readFileSync("kernelpick-out/selector.json", "utf8"));
 * for (const { name } of selectAll(selector, gemm({ m: 100, n: 40, k: 64 }))) console.log(name);
 * ```
 */
export function selectAll(
  selector: Selector,
  problem: Problem,
  { device, accept }: Pick<SelectOptions, "device" | "accept"> = {},
): SelectorKernel[] {
  const subject = subjectOf(problem, device ?? selector.devices[0]);
  const positions = new Set(reachable(selector.library, subject));
  return selector.kernels.filter(
    (kernel, position) =>
      positions.has(position) &&
      holds(kernel.predicate, subject.scope) &&
      accept?.(kernel) !== false,
  );
}
