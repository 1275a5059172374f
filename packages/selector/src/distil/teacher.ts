import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import type { Cuts } from "./graft.js";

/** @internal Chooses better than a tree can, and can be asked about any problem. */
export interface Teacher {
  /** The few kernels that it likes best for a problem. This may be slow. */
  favouritesOn(problem: Problem): readonly SelectorKernel[];
  /** What each of some kernels costs on a problem that they all run. */
  costsOn(problem: Problem, kernels: readonly SelectorKernel[]): number[];
  /** Cuts problems of one kind into at most so many compact regions. */
  regionsOf(problems: readonly Problem[], most: number): Cuts & { regions: (readonly Problem[])[] };
}
