// What hipBLASLt's present libraries have, and what later ones may add.
import { openTensile } from "@kernelpick/selector/tensile";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import {
  chosen,
  entry,
  folderOf,
  listLogic,
  open,
  plainSolutions,
  serialised,
  single,
  sized,
  solution,
  truePred,
} from "./files.js";

const rows = (...libraries) => ({
  type: "Problem",
  rows: libraries.map((library) =>
    library.predicate ? library : { predicate: truePred, library },
  ),
});

function listening(read) {
  const warnings: string[] = [];
  return { library: read({ warn: (message) => warnings.push(message) }), warnings };
}

test("a present solution's predicates are read", () => {
  const present = (swizzled) => ({
    type: "And",
    value: [
      { type: "DataTypeE", value: "Half" },
      { type: "SwizzleTensorA", value: swizzled },
      { type: "SwizzleTensorB", value: false },
      { type: "WorkgroupNumberCheck", index: 0, value: [16, 16, 4] },
    ],
  });
  const library = open(serialised(rows(single(10), single(11)), [present(true), present(false)]));
  expect(chosen(library, sized(2 ** 15, 2 ** 15, 8))).toBe(11);
  expect(chosen(library, sized(2 ** 15 + 1, 2 ** 15, 8))).toBeNull();
  expect(chosen(library, sized(8, 8, 8), { settings: { swizzleA: true } })).toBe(10);
});

const ranges = [
  [64, 64, 32, 32, 1, 1, 5000, 6000],
  [65, -1, -1, 16, -1, -1, -1, -1],
];

test.each([
  [sized(64, 32, 5000), 0],
  [sized(64, 32, 6000), 0],
  [sized(64, 32, 6001), null],
  [sized(64, 32, 5500, { batch: 2 }), null],
  [sized(9999, 16, 1, { batch: 7 }), 1],
])("ranges include their ends, and −1 is no bound: %#", (problem, position) => {
  const table = ranges.map((key, at) => [key, [at, 0]]);
  const logic = listLogic({ solutions: plainSolutions(2), table, tail: [null, "Range"] });
  expect(chosen(open(logic, { distance: "Manhattan" }), problem)).toBe(position);
  const matching = {
    type: "Matching",
    distance: "Range",
    properties: ["FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize"].flatMap((type) => [
      { type },
      { type },
    ]),
    table: ranges.map((key, at) => ({ key, index: 10 + at })),
  };
  const row = { predicate: { type: "RangeMatching" }, library: matching };
  const answer = open(serialised(rows(row), [truePred, truePred])).select(problem);
  expect([answer.kernel?.index, answer.standing]).toEqual(
    position === null ? [undefined, "none"] : [10 + position, "tuned"],
  );
});

test("a folder asks exact sizes, ranges and a grid in turn, and leaves out what it cannot read", () => {
  const logic = (kind, table) =>
    listLogic({ solutions: [solution({ SolutionNameMin: kind })], table, tail: [null, kind] });
  const folder = folderOf({
    "a.yaml": logic("GridBased", [entry(8, 8, 8, 0)]),
    "b.yaml": logic("Range", [[ranges[0], [0, 0]]]),
    "c.yaml": Buffer.from(`\ufeff${dump(logic("Equality", [entry(64, 32, 5500, 0)]))}`, "utf16le"),
    "d.yaml": logic("Prediction", []),
    "e.yaml": "name: something else",
  });
  const { library, warnings } = listening((options) => openTensile(folder, options));
  const names = [5500, 5501, 9].map((k) => library.select(sized(64, 32, k)).kernel.name);
  expect(names).toEqual(["Equality", "Range", "GridBased"]);
  expect(warnings).toEqual([
    expect.stringMatching(/d.yaml.*"Prediction"; the file is left out/),
    expect.stringContaining("e.yaml"),
  ]);
});

test("an unknown name costs only what depends on it, and is warned of once", () => {
  const luck = { type: "Not", value: { type: "toString" } };
  const parts = [{ type: "Oracle" }, { predicate: luck, library: single(13) }];
  const file = serialised(rows(...parts, single(10), single(11), single(12)), [
    luck,
    luck,
    truePred,
    truePred,
  ]);
  const { library, warnings } = listening((options) => open(file, options));
  expect(chosen(library, sized(8, 8, 8))).toBe(12);
  expect(warnings).toEqual([
    expect.stringContaining('unknown predicate "toString"'),
    expect.stringContaining('unknown kind of library "Oracle"'),
  ]);

  const solutions = [solution({ AssertLuck: 1 }), solution()];
  const table = [entry(8, 8, 8, 0), entry(64, 64, 64, 1)];
  const logic = listening((options) => open(listLogic({ solutions, table }), options));
  expect(chosen(logic.library, sized(8, 8, 8))).toBe(1);
  expect(logic.warnings).toEqual([expect.stringContaining("unknown assertion AssertLuck")]);
});
