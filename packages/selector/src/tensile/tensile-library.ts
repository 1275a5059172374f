import { always } from "@kernelpick/predicates";
import { type GemmProblem, isGemm, type Problem } from "@kernelpick/problem-key";
import { select, selectAll } from "../select.js";
import type { Selection } from "../selection.js";
import type { Selector, SelectorKernel } from "../selector.js";
import { type CallSettings, callOf, pickName, usualSettings } from "./call.js";
import { Catalogue, type TensileSolution, type TunedSizes } from "./catalogue.js";
import { deviceSubject, formatDevice, impliedDevice, parseDevice } from "./device.js";
import { load } from "./load.js";
import { tolerance } from "./read/unknown.js";
import { factorBetween, type Standing, standingOf } from "./standing.js";
import { distances } from "./tables/table.js";

/** How to read a library. */
export interface TensileOptions {
  /** `gfx942`, `gfx942:80` or `gfx942:228:apu`. It may be left out if the library has one device. */
  readonly device?: string;
  /** Replaces every table's: `Euclidean`, `Manhattan`, `Ratio`, `JSD`, `Random`, `Equality` or `GridBased`. */
  readonly distance?: string;
  /** Hears of what was left out for being unknown, and of files written for another version. */
  readonly warn?: (message: string) => void;
}

/** What a caller may add to a problem. */
export interface TensileQuestion {
  /** Those left out are a lone logic file's own, or else the usual ones. */
  readonly settings?: Partial<CallSettings>;
  /** How many solutions to rank; 1 by default. Of tables, only a grid gives more than one. */
  readonly top?: number;
  /** Whether to record the steps taken. */
  readonly explain?: boolean;
  /** Comes first if it can solve the problem, as a user's override does in AMD's libraries. */
  readonly override?: TensileSolution;
}

/** A library's answer. */
export interface TensileSelection extends Selection {
  /** The solution that the library would run. */
  readonly kernel: TensileSolution | null;
  /** Best first. A solution comes once for each row that offers it. */
  readonly ranking: readonly TensileSolution[];
  /** How well the library knows the problem. */
  readonly standing: Standing;
  /** For a table's answer, the sizes that its entry was tuned for. */
  readonly tunedFor?: TunedSizes;
  /** The greatest factor between one of those sizes and the problem's. */
  readonly factor?: number;
}

/** AMD's selection data, ready to be asked on behalf of one device. */
export interface TensileLibrary {
  /** The device that it answers for. */
  readonly device: string;
  /** For a lone logic file, the types and transposes that it serves, as a problem's fields. */
  readonly serves?: string;
  /** All that have been read so far; a placeholder adds its own when it is first reached. */
  readonly solutions: readonly TensileSolution[];
  /** The solution for a problem, and how it was reached. */
  select(problem: Problem, question?: TensileQuestion): TensileSelection;
  /** Every solution of a matching row, table or tree that can solve the problem. */
  selectAll(problem: Problem, settings?: Partial<CallSettings>): TensileSolution[];
}

const notAGemm: TensileSelection = { kernel: null, via: "none", ranking: [], standing: "none" };

function defined<Values extends object>(values: Values): Partial<Values> {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Values>;
}

/**
 * Reads a logic file, a folder of them, or a serialised library in YAML or MessagePack.
 *
 * @param path - The file or the folder.
 * @param options - The device to answer for, another distance for the tables, and who hears of
 * warnings.
 * @throws `SelectorError` with the name and place of whatever is invalid or past a limit.
 * A search throws it too, if it reaches a placeholder whose file is at fault.
 * @example
 * ```js
 * import { gemm } from "@kernelpick/problem-key";
 * import { openTensile } from "@kernelpick/selector/tensile";
 *
 * const library = openTensile("aldebaran_Cijk_Alik_Bljk_DB.yaml");
 * const problem = gemm({ m: 601, n: 47, k: 256, type: "f64", transA: "T" });
 * console.log(library.select(problem).standing); // → far
 * ```
 */
export function openTensile(path: string, options: TensileOptions = {}): TensileLibrary {
  const { warn = (): void => {} } = options;
  const named = options.device === undefined ? undefined : parseDevice(options.device);
  const distance =
    options.distance === undefined
      ? undefined
      : distances[pickName("distance", options.distance, Object.keys(distances))];
  const catalogue = new Catalogue(tolerance(warn));
  const mapped = load(path, { catalogue, distance, warn });
  const device = named ?? impliedDevice(mapped.devices);
  const selector: Selector = {
    format: "kernelpick-selector",
    version: 1,
    devices: [deviceSubject(device)],
    kernels: catalogue.kernels,
    library: mapped.library,
  };
  const precisions = new Set(mapped.precisions.map(String));
  const solutionOf = (kernel: SelectorKernel): TensileSolution =>
    catalogue.solutionOf.get(kernel) as TensileSolution;

  function toCall(problem: GemmProblem, given: Partial<CallSettings> = {}): Problem {
    const usual = usualSettings(problem);
    // A problem does not say how it sums, so the only way that a library has is taken to be meant.
    const has = (high: boolean): boolean => precisions.has(String([problem.typeA, high]));
    const highPrecision = has(true) === has(false) ? usual.highPrecision : has(true);
    const settings = { ...usual, highPrecision, ...mapped.implied?.settings, ...defined(given) };
    return callOf(problem, settings, mapped.dialect);
  }

  const offerOverride = catalogue.offers();
  function overridden(solution: TensileSolution): Selector {
    const rows = [
      { predicate: always, label: "override", library: offerOverride(solution) },
      { predicate: always, label: "library", library: mapped.library },
    ];
    return { ...selector, library: { kind: "rows", rows } };
  }

  return {
    device: formatDevice(device),
    serves: mapped.implied?.problems,
    solutions: mapped.solutions,
    select(problem: Problem, question: TensileQuestion = {}): TensileSelection {
      const { settings, override, top, explain } = question;
      if (!isGemm(problem)) {
        const steps = [{ depth: 0, text: "Tensile solves only GEMMs" }];
        return { ...notAGemm, ...(explain && { steps }) };
      }
      const call = toCall(problem, settings);
      const found = select(override ? overridden(override) : selector, call, { top, explain });
      const ranking = found.ranking.map(solutionOf);
      const tunedFor = found.matched && catalogue.tunedSizes.get(found.matched.key);
      const factor = tunedFor && factorBetween(call, tunedFor);
      const isInRange = found.matched && catalogue.ranges.has(found.matched.key);
      const standing = isInRange ? "tuned" : standingOf(found.via, factor);
      const answer = { ...found, kernel: ranking[0] ?? null, ranking, standing };
      return tunedFor ? { ...answer, tunedFor, factor } : answer;
    },
    selectAll(problem: Problem, settings?: Partial<CallSettings>): TensileSolution[] {
      if (!isGemm(problem)) return [];
      const usable = new Set(selectAll(selector, toCall(problem, settings)).map(solutionOf));
      return mapped.solutions.filter((solution) => usable.has(solution));
    },
  };
}
