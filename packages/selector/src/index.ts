/**
 * Nested libraries that map a problem to a kernel and say how they got there: ask one, build one
 * by hand, learn one from timings, save it, and export it as source.
 * @module
 */

export { demanding } from "./adapt.js";
export { demandsOf } from "./demands.js";
export { distilTree } from "./distil/distil-tree.js";
export type { Teacher } from "./distil/teacher.js";
export { type Enlist, withLibrary, withOperation } from "./edit.js";
export {
  type ExportLanguage,
  type ExportOptions,
  exportSelector,
} from "./export/export-selector.js";
export { type GenerateKernel, measuredIn } from "./export/launcher/write-launcher.js";
export { exportTorchPackage } from "./export/torch-package.js";
export { describeFeature, leafOf } from "./feature.js";
export { formatSelector } from "./file/format.js";
export { maxSelectorLength, parseSelector } from "./file/parse.js";
export { selectorJsonSchema } from "./file/schema.js";
export { createSelector } from "./file/validate.js";
export { type Guard, selectGuarded } from "./guard.js";
export { Clauses } from "./learn/applicability.js";
export { type LearntSelector, learnSelector } from "./learn/learn-selector.js";
export type { LearnOptions, LearntTree, RefineTree } from "./learn/learn-tree.js";
export { readTimingMatrix, type TimingMatrix } from "./learn/matrix.js";
export { type Records, readMatrixProblems } from "./learn/records.js";
export { misaligned, nearbyFactor, nearbySize, pick, varySizes } from "./learn/resize.js";
export { type DeviceScore, type Score, scoreSelector } from "./learn/scores.js";
export type { Specialiser, TimingRow, TimingTable } from "./learn/timing-table.js";
export type {
  Correction,
  Corrections,
  FallbackLibrary,
  Feature,
  ForestLibrary,
  Library,
  MapLibrary,
  Match,
  Matcher,
  MatcherName,
  MatchQuery,
  PlannerLibrary,
  Row,
  RowsLibrary,
  SingleLibrary,
  TableLibrary,
  TableRow,
  TreeLibrary,
} from "./library.js";
export { type Distance, nearestMatcher } from "./matchers.js";
export { mergeSelectors } from "./merge.js";
export { declareSchemas, selectorSchemas } from "./schemas.js";
export { select, selectAll } from "./select.js";
export type { MatchedRow, Selection, SelectOptions, Step, Via } from "./selection.js";
export {
  type Column,
  type Selector,
  type SelectorDevice,
  SelectorError,
  type SelectorJson,
  type SelectorKernel,
} from "./selector.js";
