import { best, isSmooth } from "../factors.js";
import type { Solver } from "./solver.js";

/** The odd parts of padded lengths that have fast plans. */
const favoured = [1, 3, 5, 9];
const others = [7, 15, 21, 25, 27, 35, 45, 63, 75, 81, 125, 135, 225];

function paddedLengths(least: number, breadth: number): number[] {
  const doubled = (odd: number): number => (odd >= least ? odd : doubled(2 * odd));
  const tightest = best(others.map(doubled), breadth, (length) => length);
  return [...favoured.map(doubled), ...tightest];
}

/** Rewrites a length with a large prime factor as a convolution of smooth length. */
export const bluestein: Solver = (length, use, planner) => {
  const { largestPrime, breadth } = planner.machine;
  // Padded lengths are smooth, so declining smooth lengths also ends the recursion.
  if (isSmooth(length, largestPrime)) return [];
  // The chirp has 2 × length − 1 points, but its two ends are equal and can share a place.
  return paddedLengths(2 * length - 2, breadth).flatMap((padded) =>
    planner
      .complex(padded, { ...use, convolved: true })
      .slice(0, 2 * breadth)
      .flatMap(({ plan, cost }) =>
        plan.kind === "bluestein"
          ? []
          : {
              plan: { kind: "bluestein", length, convolution: plan },
              cost: (cost * padded) / length,
            },
      ),
  );
};
