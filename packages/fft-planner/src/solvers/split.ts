import { best, divisorsUpTo, isSmooth } from "../factors.js";
import type { Use } from "../machines/machine.js";
import type { StockhamPlan } from "../plan.js";
import type { Planner, Solver } from "./solver.js";

/** A longer part would leave a group too few transforms to coalesce its accesses. */
const longestPart = 2048;

/** Ways to cut a length into `count` parts of about equal length. */
function cuts(length: number, count: number, breadth: number): number[][] {
  if (count === 1) return length > 1 && length <= longestPart ? [[length]] : [];
  const even = length ** (1 / count);
  const divisors = divisorsUpTo(length, Math.min(longestPart, 32 * even));
  return best(divisors, breadth, (part) => Math.abs(Math.log(part / even))).flatMap((part) =>
    cuts(length / part, count - 1, 1).map((rest) => [part, ...rest]),
  );
}

/** The plan made of every part's kernel of the given rank, or of its last where it has fewer. */
function assemble(
  cut: readonly number[],
  rank: number,
  { convolved }: Use,
  planner: Planner,
): { parts: StockhamPlan[]; cost: number } | undefined {
  const parts: StockhamPlan[] = [];
  let cost = 0;
  for (const [index, length] of cut.entries()) {
    // A convolution turns round inside its last part, and runs the others a second time.
    const turns = convolved && index === cut.length - 1;
    const kernels = planner.kernels(length, { strided: true, convolved: turns });
    const kernel = kernels[rank] ?? (rank > 0 ? kernels.at(-1) : undefined);
    if (!kernel) return undefined;
    parts.push(kernel.plan);
    cost += kernel.cost * (convolved && !turns ? 2 : 1);
  }
  return { parts, cost };
}

/** Takes a smooth length in several trips through memory, one for each of its factors. */
export const split: Solver = (length, use, planner) => {
  const { largestPrime, longestUnsplit, breadth } = planner.machine;
  if (!isSmooth(length, largestPrime)) return [];
  if (length <= longestUnsplit && planner.kernels(length, use).length > 0) return [];
  const plans: ReturnType<Solver> = [];
  for (let count = 2; 2 ** count <= length; count++) {
    for (const cut of cuts(length, count, breadth)) {
      for (let rank = 0; rank < 2 * breadth - 1; rank++) {
        const found = assemble(cut, rank, use, planner);
        if (found)
          plans.push({ plan: { kind: "split", length, parts: found.parts }, cost: found.cost });
      }
    }
    // Parts this short already run at the speed of memory, so more of them only add trips.
    if (plans.length > 0 && length <= 400 ** count) break;
  }
  return plans;
};
