import { makeProblem } from "@kernelpick/problem-key";
import { openTensile, parseSettings } from "@kernelpick/selector/tensile";
import { describe, expect, test } from "vitest";
import {
  chosen,
  entry,
  folderOf,
  forestLogic,
  listLogic,
  no,
  node,
  numberOf,
  open,
  plainSolutions,
  ranked,
  singleType,
  sized,
  solution,
  yes,
} from "./files.js";

const lite = ["DeviceEfficiency", "GridBased"];
const cube = (fields = {}) => sized(64, 64, 64, fields);

describe("a solution's parameters say where it applies", () => {
  const splitting = { _GlobalAccumulation: "MultipleBuffer", GlobalSplitU: 2 };
  test.each([
    [{ AssertFree0ElementMultiple: 4 }, { m: 8 }, { m: 6 }],
    [{ AssertFree1ElementMultiple: 4 }, { n: 8 }, { n: 6 }],
    [{ AssertSummationElementMultiple: 4 }, { k: 6, alpha: 0 }, { k: 6 }],
    [{ AssertSizeEqual: { 0: -1, 2: 3 } }, { batch: 3 }, { batch: 4 }],
    [{ AssertSizeGreaterThan: { 3: 32 } }, { k: 33 }, { k: 32 }],
    [{ AssertSizeLessThan: { 1: 32 } }, { n: 31 }, { n: 32 }],
    [{ AssertSizeMultiple: { 0: 3 } }, { m: 9 }, { m: 10 }],
    [{ AssertStrideBEqual: { 0: 1, 1: 80 } }, { ldb: 80 }, {}],
    [{ AssertAlphaValue: -1, AssertBetaValue: false }, { alpha: -1 }, {}],
    [{ AssertBetaValue: 1 }, { beta: 1 }, { beta: 2 }],
    [{ AssertAIGreaterThanEqual: 10, AssertAILessThanEqual: -1 }, {}, { beta: 1 }],
    [{ GlobalLoadVectorWidthA: 4, GlobalLoadVectorWidthB: 4 }, { m: 4, n: 1 }, { m: 3 }],
    [splitting, { k: 512 }, { k: 511 }],
    [{ ...splitting, MinKForGSU: 16 }, { k: 32 }, { k: 31 }],
    [{ BufferLoad: true }, { lda: 2 ** 27 - 1 }, { lda: 2 ** 27 }],
    [{ BufferLoad: true, GlobalLoadVectorWidthA: 8 }, { lda: 2 ** 27 - 2 }, { lda: 2 ** 27 - 1 }],
    [{ BufferLoad: 1 }, { ldb: 2 ** 25 - 1 }, { ldb: 2 ** 25 }],
    [{ BufferStore: true }, { ldc: 2 ** 25 - 1 }, { ldc: 2 ** 25 }],
  ])("%j takes %j and refuses %j", (parameters, taken, refused) => {
    const library = open(listLogic({ solutions: [solution(parameters)] }));
    expect([chosen(library, cube(taken)), chosen(library, cube(refused))]).toEqual([0, null]);
  });

  test("the least K is lower in TensileLite, and absent without accumulation", () => {
    const takes = (parameters, k, tail) =>
      chosen(open(listLogic({ solutions: [solution(parameters)], tail })), cube({ k })) === 0;
    expect([takes(splitting, 64, lite), takes(splitting, 63, lite)]).toEqual([true, false]);
    expect(takes({ ...splitting, GlobalSplitU: 1 }, 1, lite)).toBe(true);
    expect(takes({ ...splitting, StreamK: 1 }, 1, [])).toBe(true);
    expect(takes({ _GlobalAccumulation: "None" }, 1, [])).toBe(true);
  });

  test("determinism rules out atomic sums alone", () => {
    const solutions = [solution({ GlobalSplitU: 2 }), solution(splitting)];
    const library = open(listLogic({ solutions, table: [entry(1, 1, 1, 0), entry(2, 2, 2, 1)] }));
    const all = (settings) => library.selectAll(cube({ k: 512 }), settings).map(numberOf);
    expect(all({})).toEqual([0, 1]);
    expect(all(parseSettings({ Deterministic: "true" }))).toEqual([1]);
  });
});

test.each([
  [{ UseBeta: false }, [], {}, { beta: 1 }],
  [{ TransposeA: 1 }, [], { transA: "T" }, {}],
  [
    { DataType: 2, TransposeB: 1, ComplexConjugateB: true },
    [],
    { type: "c32", transB: "C" },
    { type: "c32", transB: "T" },
  ],
  [{ DataType: 5, DestDataType: 6 }, [], { type: "i8", typeC: "i32" }, { type: "i8" }],
  [{ DataType: 11 }, [], { type: "bf8" }, { type: "f8" }],
  [{ DataType: 11 }, lite, { type: "f8" }, { type: "bf8" }],
  [
    { DataType: 12, DestDataType: 0 },
    [],
    { typeA: "f8", typeB: "bf8" },
    { typeA: "bf8", typeB: "f8" },
  ],
  [{ DataType: 4, DataTypeA: 11 }, lite, { type: "f16", typeA: "f8" }, { type: "f16" }],
  [{ F32XdlMathOp: 10 }, lite, { type: "tf32" }, { type: "f64" }],
  [{ StridedBatched: false }, [], {}, { type: "tf32" }],
])("a lone file of type %j %j takes %j and refuses %j", (type, tail, taken, refused) => {
  const library = open(listLogic({ type, tail }));
  expect([chosen(library, cube(taken)), chosen(library, cube(refused))]).toEqual([0, null]);
});

test("the list form and both map forms give the same choices", () => {
  const table = [entry(32, 32, 32, 0), entry(64, 64, 64, 1), entry(128, 64, 64, 2)];
  const defaults = solution({ AssertFree0ElementMultiple: 2 });
  const changes = [{}, { AssertFree0ElementMultiple: 1 }, { GlobalReadVectorWidthA: 8 }];
  const solutions = changes.map((change) => ({ ...defaults, ...change }));
  const common = { ArchitectureName: "gfx90a", CUCount: null, ProblemType: singleType };
  const choices = (logic) =>
    [32, 31, 100, 101].map((m) => chosen(open(logic), sized(m, 32, 32, { batch: 1 })));
  const older = { LibraryType: "Matching", Library: { table, distance: "GridBased" } };
  const recent = { LibraryType: "GridBased", ExactLogic: table, DefaultSolution: defaults };
  expect(choices(listLogic({ solutions, table, tail: lite }))).toEqual([0, 1, 2, 1]);
  expect(choices({ ...common, ...older, Solutions: solutions })).toEqual([0, 1, 2, 1]);
  expect(choices({ ...common, ...recent, Solutions: changes })).toEqual([0, 1, 2, 1]);
});

test("a lone file answers for its own device and metric unless told otherwise", () => {
  const architecture = { Architecture: "gfx942", CUCount: 80 };
  const logic = listLogic({ architecture, tail: ["CUEfficiency", "Fp16AltImpl"] });
  const on = (device) => chosen(open(logic, { device }), cube());
  expect([undefined, "GFX942:80:xnack-", "gfx942", "gfx90a:80"].map(on)).toEqual([
    0,
    0,
    null,
    null,
  ]);
  const by = (settings, side = 64) => chosen(open(logic), sized(side, side, side), { settings });
  expect(by({ metric: "DeviceEfficiency" })).toBeNull();
  expect([by({ metric: "Auto" }, 1499), by({ metric: "Auto" }, 1500)]).toEqual([0, null]);
  expect(by({ fp16AltImpl: false })).toBeNull();
  expect(open(logic).select(makeProblem("fft", { n: 8 })).via).toBe("none");
});

describe("forests", () => {
  const trees = [node(0, 700, no, yes), node(1, 700, no, yes), node(0, 300, yes, no)].map(
    (only, at) => ({ tree: [only], solution: at }),
  );

  test("the first usable tree that says yes wins, and else the fallback", () => {
    const solutions = [solution({ AssertFree0ElementMultiple: 2 }), ...plainSolutions(3)];
    const library = open(forestLogic([{ trees, fallback: 3 }], solutions));
    const sides = [
      [800, 800],
      [500, 800],
      [500, 500],
      [801, 800],
    ];
    expect(sides.map(([m, n]) => chosen(library, sized(m, n, 8)))).toEqual([0, 1, 3, 1]);
    expect(ranked(library, sized(500, 800, 8), 9)).toEqual([1, 3, 0, 2]);
    expect(library.selectAll(sized(501, 8, 8)).map(numberOf)).toEqual([1, 2]);
  });

  test("an empty-handed region falls through, and duplicates across regions stay", () => {
    const library = open(forestLogic([{ trees: [trees[0]] }, { trees: [trees[0]], fallback: 3 }]));
    expect(ranked(library, sized(8, 8, 8), 1)).toEqual([3]);
    expect(ranked(library, sized(800, 8, 8), 3)).toEqual([0, 0, 3]);
  });

  test("an explanation has the region, each tree's path and each refusal", () => {
    const region = [{ type: "SizeInRange", index: 3, value: { min: 4, max: 2 ** 63 } }];
    const solutions = [solution({ AssertFree0ElementMultiple: 2 }), ...plainSolutions(2)];
    const library = open(forestLogic([{ region, trees }], solutions));
    const { steps } = library.select(sized(801, 900, 8), { explain: true });
    expect(steps.map(({ text }) => text).slice(-5)).toEqual([
      'The rule "region 0 (k >= 4)" applies.',
      "solution 0 is refused: it needs m % 2 == 0, but m is 801.",
      "Tree 1 says yes.",
      "Here n is 900, above 700.",
      "Choice 1 is solution 1.",
    ]);
  });
});

describe("a folder", () => {
  const named = (name, parts = {}) =>
    listLogic({ solutions: [solution({ SolutionNameMin: name })], ...parts });
  const always = [{ trees: [{ tree: [node(0, 0, yes, yes)], solution: 0 }] }];
  const namesIn = (folder, device, problem, settings = {}) =>
    openTensile(folder, { device })
      .select(problem, { top: 9, settings })
      .ranking.map(({ name }) => name);

  test("asks the most specific file first, whatever their names", () => {
    const folder = folderOf({
      "a.yaml": named("fallback", { architecture: "fallback" }),
      "b.yaml": named("plain"),
      "c.yaml": named("equality", { tail: [null, null, "Equality"] }),
      "d.yaml": named("units", { architecture: { Architecture: "gfx90a", CUCount: 104 } }),
      "e.yaml": named("apu", { architecture: { Architecture: "gfx90a", IsAPU: 1 } }),
      "f.yaml": named("alternative", { tail: [null, "Fp16AltImpl"] }),
      "g.yaml": forestLogic(always, [solution({ SolutionNameMin: "tree" })]),
    });
    const usual = ["equality", "plain", "fallback"];
    expect(namesIn(folder, undefined, cube())).toEqual(usual);
    expect(namesIn(folder, "gfx90a:104:apu", cube())).toEqual(["apu", "units", ...usual]);
    expect(namesIn(folder, "gfx908", cube())).toEqual(["fallback"]);
    expect(namesIn(folder, "gfx90a", cube({ k: 1 }))).toEqual(["plain", "fallback"]);
    const settings = { metric: "ExperimentalDTree", fp16AltImpl: true };
    expect(namesIn(folder, "gfx90a", cube(), settings)).toEqual(["tree", "alternative", ...usual]);
  });

  test("joins tables under one predicate, and sums halves in high precision", () => {
    const half = { DataType: 4, HighPrecisionAccumulate: true };
    const folder = folderOf({
      "a.yaml": named("low", { type: { DataType: 4 } }),
      "b.yaml": named("small", { type: half }),
      "c.yaml": named("large", { type: half, table: [entry(512, 64, 64, 0)] }),
    });
    const names = (m, settings) => namesIn(folder, "gfx90a", cube({ m, type: "f16" }), settings);
    expect([names(70), names(500)]).toEqual([["small"], ["large"]]);
    expect(names(500, { highPrecision: false })).toEqual(["low"]);
  });

  test("is refused if it is ambiguous", () => {
    const opening = (a, b) => () => openTensile(folderOf({ "a.yaml": a, "b.yaml": b }));
    expect(opening(forestLogic(always), forestLogic(always))).toThrow(/both have a forest/);
    expect(opening(listLogic(), listLogic({ tail: [null, null, "Ratio"] }))).toThrow(
      /different distances/,
    );
    expect(opening(listLogic(), listLogic({ architecture: "gfx908" }))).toThrow(/gfx90a, gfx908/);
  });
});
