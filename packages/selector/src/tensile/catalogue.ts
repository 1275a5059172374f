import type { FieldValue } from "@kernelpick/problem-key";
import type { Library } from "../library.js";
import type { SelectorKernel } from "../selector.js";
import type { CallSettings } from "./call.js";
import type { TensileDevice } from "./device.js";
import type { Tolerance } from "./read/unknown.js";
import type { Dialect } from "./rules/data-types.js";

/** One of AMD's kernels. */
export interface TensileSolution extends SelectorKernel {
  /** The file that defines it. */
  readonly file: string;
  /** Its position among a logic file's solutions. */
  readonly position?: number;
  /** Its `index` in a serialised library. */
  readonly index?: number;
}

/** The sizes that a table's entry was tuned for, by name. */
export type TunedSizes = Readonly<Record<string, number>>;

/** What a library's entries point to. It grows as placeholders are loaded. */
export class Catalogue {
  /** The selector's kernels. */
  readonly kernels: SelectorKernel[] = [];
  readonly solutionOf = new Map<SelectorKernel, TensileSolution>();
  /** By the identity of an entry's key, which may leave the batch out. */
  readonly tunedSizes = new Map<readonly FieldValue[], TunedSizes>();
  /** The keys that give ranges of sizes. */
  readonly ranges = new Set<readonly FieldValue[]>();

  constructor(readonly tolerate: Tolerance) {}

  /**
   * Gives a way for one table or forest to offer solutions. Each has kernels of its own, as a
   * ranking holds a kernel once, while Tensile lists a solution once for each row that offers it.
   */
  offers(): (solution: TensileSolution) => Library {
    const singles = new Map<TensileSolution, Library>();
    return (solution) => {
      const known = singles.get(solution);
      if (known) return known;
      const kernel = { name: labelOf(solution), predicate: solution.predicate };
      const single = { kind: "single", kernel: this.kernels.push(kernel) - 1 } as const;
      this.solutionOf.set(kernel, solution);
      singles.set(solution, single);
      return single;
    };
  }
}

/** Names run to hundreds of letters and need not differ, so explanations go by number. */
function labelOf({ position, index }: TensileSolution): string {
  return `solution ${position ?? index}`;
}

/** A file or folder, mapped onto our libraries. */
export interface Mapped {
  readonly library: Library;
  readonly dialect: Dialect;
  readonly solutions: readonly TensileSolution[];
  /** Those that its rows ask for. */
  readonly devices: readonly TensileDevice[];
  /** For each type of A, whether it is summed in high precision, in low precision, or in both. */
  readonly precisions: readonly (readonly [type: string, highPrecision: boolean])[];
  /** What a lone logic file was made for. */
  readonly implied?: { readonly settings: Partial<CallSettings>; readonly problems: string };
}
