import type { Predicate } from "@kernelpick/predicates";
import type { Library, Matcher } from "../../library.js";
import { metrics } from "../call.js";
import type { Catalogue, TensileSolution } from "../catalogue.js";
import type { TensileDevice } from "../device.js";
import { readForest } from "../forest.js";
import type { Field } from "../read/field.js";
import { sizeNames } from "../rules/conditions.js";
import type { Dialect } from "../rules/data-types.js";
import { readPredicate } from "../rules/predicates.js";
import { rangeFeatures } from "../tables/range.js";
import { distances, tableKinds } from "../tables/table.js";
import { logicParts } from "./forms.js";
import { type ProblemType, readProblemType } from "./problem-type.js";
import { assertionsIn, readSolution } from "./solution.js";

/** One row of a table: the sizes that were timed, and what won. */
export interface Entry {
  /** M, N, batch and K, or in a `Range` table the two bounds of each. */
  readonly sizes: readonly number[];
  readonly solution: TensileSolution;
  readonly speed: number;
}

/** A forest and where it applies. */
export interface Region {
  readonly predicate: Predicate;
  readonly library: Library;
}

/** How a file chooses among its solutions. */
export type Content =
  | { readonly kind: "table"; readonly distance: Matcher; readonly entries: readonly Entry[] }
  | { readonly kind: "regions"; readonly regions: readonly Region[] }
  | { readonly kind: "freeSize" };

/** The tuning of one problem type on one architecture. */
export interface LogicFile {
  readonly file: string;
  readonly dialect: Dialect;
  readonly device: TensileDevice;
  readonly metric: string;
  readonly fp16AltImpl: boolean;
  readonly fp16AltImplRound: boolean;
  readonly problemType: ProblemType;
  readonly solutions: readonly TensileSolution[];
  readonly content: Content;
}

function solutionAt(position: Field, solutions: readonly TensileSolution[]): TensileSolution {
  return (
    solutions[position.integer()] ??
    position.refuse(`there is no solution ${position.integer()} among ${solutions.length}`)
  );
}

function readEntry(row: Field, length: number, solutions: readonly TensileSolution[]): Entry {
  const [sizes, result] = [row.at(0), row.at(1)];
  return {
    sizes: Array.from({ length }, (_, at) => sizes.at(at).integer()),
    solution: solutionAt(result.at(0), solutions),
    speed: result.at(1).number(0),
  };
}

function readRegion(
  field: Field,
  solutions: readonly TensileSolution[],
  catalogue: Catalogue,
): Region {
  const offer = catalogue.offers();
  const offerAt = (position: Field): Library => offer(solutionAt(position, solutions));
  const [conditions, fallback] = [field.get("region"), field.get("fallback")];
  return {
    predicate: { kind: "and", operands: conditions.list().map((each) => readPredicate(each)) },
    library: readForest(
      field,
      (tree) => offerAt(tree.get("solution")),
      fallback.integer(-1) === -1 ? undefined : offerAt(fallback),
    ),
  };
}

function readContent(
  kind: Field,
  content: Field,
  solutions: readonly TensileSolution[],
  catalogue: Catalogue,
): Content {
  if (kind.value === "FreeSize") return { kind: "freeSize" };
  if (kind.value === "DecisionTree") {
    const regions = content.list().map((region) => readRegion(region, solutions, catalogue));
    return { kind: "regions", regions };
  }
  const distance = kind.isAbsent
    ? (distances.Euclidean as Matcher)
    : kind.choice("kind of library or distance", tableKinds);
  const { length } = distance.name === "Range" ? rangeFeatures : sizeNames;
  const rows = content.isAbsent ? [] : content.list();
  return { kind: "table", distance, entries: rows.map((row) => readEntry(row, length, solutions)) };
}

export function readLogicFile(
  root: Field,
  catalogue: Catalogue,
  warn: (message: string) => void,
): LogicFile {
  const { version, metric, defaults, kind, content, ...parts } = logicParts(root);
  const file = root.place;
  const known = parts.dialect === "TensileLite" ? /^[45]\./ : /^4\./;
  if (typeof version.value === "string" && !known.test(version.value)) {
    warn(`${file} asks for Tensile ${version.value.slice(0, 20)}, and is read by the rules of 4`);
  }
  const problemType = readProblemType(parts.problemType, parts.dialect);
  const defaultAssertions = defaults ? assertionsIn(defaults) : [];
  const { dialect } = parts;
  const { tolerate } = catalogue;
  const context = { file, dialect, problemType, defaults, defaultAssertions, tolerate };
  const solutions = parts.solutions.list().map((each, at) => readSolution(each, at, context));
  return {
    ...parts,
    file,
    metric: metric.isAbsent ? "DeviceEfficiency" : metric.choice("metric", metrics),
    problemType,
    solutions,
    content: readContent(kind, content, solutions, catalogue),
  };
}
