// Small Tensile files, written for one test each.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gemm } from "@kernelpick/problem-key";
import { openTensile } from "@kernelpick/selector/tensile";
import { dump } from "js-yaml";
import { scratchFolder } from "../../../../test/command.js";

export const singleType = {
  DataType: 0,
  TransposeA: false,
  TransposeB: false,
  TLUA: true,
  TLUB: false,
  UseBeta: true,
};

export const solution = (parameters = {}) => ({
  MacroTile0: 64,
  MacroTile1: 32,
  DepthU: 8,
  GlobalSplitU: 1,
  GlobalLoadVectorWidthA: 1,
  GlobalReadVectorWidthA: 1,
  ...parameters,
});

export const plainSolutions = (count) => Array.from({ length: count }, () => solution());

/** `tail` holds the items from the metric on. */
export function listLogic({
  architecture = "gfx90a",
  type = {},
  solutions = plainSolutions(1),
  table = [entry(64, 64, 64, 0)],
  tail = [],
} = {}) {
  const head = [{ MinimumRequiredVersion: "4.33.0" }, "schedule", architecture, []];
  return [...head, { ...singleType, ...type }, solutions, [2, 3, 0, 1], table, null, null, ...tail];
}

export const entry = (m, n, k, position, { speed = 0, batch = 1 } = {}) => [
  [m, n, batch, k],
  [position, speed],
];

export const node = (featureIdx, threshold, nextIdxLTE, nextIdxGT) => ({
  featureIdx,
  threshold,
  nextIdxLTE,
  nextIdxGT,
});
export const [no, yes] = [-1, -2];
export const sizeFeatures = ["FreeSizeA", "FreeSizeB", "BoundSize"].map((type) => ({
  type,
  index: 0,
}));

export const forestLogic = (regions, solutions = plainSolutions(4)) => ({
  MinimumRequiredVersion: "4.33.0",
  ArchitectureName: "gfx90a",
  PerfMetric: "ExperimentalDTree",
  ProblemType: singleType,
  Solutions: solutions,
  LibraryType: "DecisionTree",
  Library: regions.map((region) => ({ region: [], features: sizeFeatures, ...region })),
});

export const truePred = { type: "TruePred" };
export const single = (index) => ({ type: "Single", index });

/** A serialised library with a solution for each predicate, whose indices are 10, 11 and so on. */
export const serialised = (library, predicates = [truePred]) => ({
  library,
  solutions: predicates.map((problemPredicate, at) => ({
    name: `kernel${10 + at}`,
    index: 10 + at,
    hardwarePredicate: truePred,
    problemPredicate,
  })),
});

/** Writes documents, texts or bytes under their names, and gives the folder. */
export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : dump(content));
  }
  return folder;
}

export const open = (content, options?) =>
  openTensile(join(folderOf({ "library.yaml": content }), "library.yaml"), options);

export const sized = (m, n, k, fields = {}) => gemm({ m, n, k, ...fields });

export const numberOf = (found) => (found ? (found.position ?? found.index) : null);
export const chosen = (library, problem, question?) =>
  numberOf(library.select(problem, question).kernel);
export const ranked = (library, problem, top) =>
  library.select(problem, { top }).ranking.map(numberOf);
