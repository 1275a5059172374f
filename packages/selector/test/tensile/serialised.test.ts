import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { openTensile } from "@kernelpick/selector/tensile";
import { encode } from "@msgpack/msgpack";
import { describe, expect, test } from "vitest";
import {
  chosen,
  folderOf,
  no,
  node,
  numberOf,
  open,
  ranked,
  serialised,
  single,
  sized,
  sizeFeatures,
  truePred,
  yes,
} from "./files.js";

const cube = (fields = {}) => sized(64, 64, 64, fields);
const is = (type, value?, index?) => JSON.parse(JSON.stringify({ type, value, index }));
const rows = (...libraries) => ({
  type: "Problem",
  rows: libraries.map((library) => ({ predicate: truePred, library })),
});
const loadCheck = { DUorMT0: 8, DUorMT1: 64, ShiftPtrElemA: 0, ShiftPtrElemB: 0 };

test.each([
  [is("And", [is("And", []), is("BetaZero")]), {}, { beta: 1 }],
  [is("Or", [is("Or", []), is("FalsePred"), is("BetaOne")]), { beta: 1 }, {}],
  [is("Not", is("SizeEqual", 64, 1)), { n: 65 }, {}],
  [is("SizeInRange", { min: 8, max: 64 }, 0), { m: 8 }, { m: 64 }],
  [is("SizeInRange", { min: 2 }, 2), { batch: 2 }, {}],
  [is("Free0SizeMultiple", 8, 0), {}, { m: 4 }],
  [is("Free1SizeMultiple", 8, 0), {}, { n: 4 }],
  [is("BatchSizeMultiple", 2, 0), { batch: 4 }, {}],
  [is("BoundSizeMultiple", 8, -1), {}, { k: 4 }],
  [is("BatchSizeEqual", 1, 0), {}, { batch: 2 }],
  [is("MaxProblemSizeGreaterThan", 64), { k: 65 }, {}],
  [is("LeadingFree0SizesGreaterOrEqual", 64), {}, { m: 63 }],
  [is("LeadingFree1SizesGreaterOrEqual", 64), {}, { n: 63 }],
  [is("StrideDEqual", 64, 1), {}, { ldc: 65 }],
  [is("AlphaValue", "-1"), { alpha: -1 }, {}],
  [is("And", [is("AlphaValue", "Any"), is("BetaValue", 1)]), { beta: 1, alpha: 3 }, {}],
  [
    is("TypesEqual", ["Half", "Half", "Float", "Float"]),
    { type: "f16", typeC: "f32" },
    { type: "f16" },
  ],
  [is("TypesEqual", ["Float8", "Half", "Half", "Half", "Half"]), { type: "f16", typeA: "f8" }, {}],
  [is("OperationIdentifierEqual", "Contraction_l_Alik_Bljk_Cijk_Dijk"), { transA: "T" }, {}],
  [is("HighPrecisionAccumulate", true), { type: "bf16" }, {}],
  [is("F32XdlMathOp", "XFloat32"), { type: "tf32" }, {}],
  [is("GlobalSplitUCheckMinK", 64), {}, { k: 63 }],
  [is("GlobalSplitUCheckMinK", [32, 2]), {}, { k: 63 }],
  [is("BufferLoadOffsetLimitCheck", loadCheck), {}, { ldb: 2 ** 24 }],
  [is("BufferStoreOffsetLimitCheck", 64), { ldc: 2 ** 24 - 1 }, { ldc: 2 ** 24 }],
  [is("BufferLoadOffsetLimitCheck_Beta", 64), { ldc: 2 ** 24 }, { ldc: 2 ** 24, beta: 1 }],
  [is("AILessThanEqual", 8.125), { beta: 1 }, {}],
  [is("UseBias", 0), {}, { bias: true }],
  [is("ActivationEnumWhiteList", ["Relu"]), { activation: "relu" }, { activation: "gelu" }],
  [is("SynchronizerSizeCheck", [64, 64, 4, 4, 4, 2], 0), { batch: 6400 }, { batch: 6401 }],
])("%j holds for %j and not for %j", (predicate, taken, refused) => {
  const library = open(serialised(single(10), [predicate]));
  expect([chosen(library, cube(taken)), chosen(library, cube(refused))]).toEqual([10, null]);
});

test.each([
  [is("DeterministicMode", false), {}, { deterministic: true }],
  [is("StridedBatched", true), {}, { stridedBatched: false }],
  [is("StochasticRounding", true), { stochasticRounding: true }, {}],
  [is("KernelLanguageCompatible", "Assembly"), {}, { kernelLanguage: "Source" }],
  [is("ArithmeticUnitCompatible", "MFMA"), { arithmeticUnit: "MFMA" }, { arithmeticUnit: "VALU" }],
  [is("CEqualsD"), {}, { cEqualsD: false }],
  [is("Fp16AltImplRound"), { fp16AltImplRound: true }, {}],
  [is("PersistentKernelCheck"), { persistentKernel: true }, {}],
  [is("WorkspaceCheck", 4), { workspaceBytes: 16_384 }, { workspaceBytes: 16_383 }],
  [is("Experimental"), { metric: "ExperimentalGrid" }, { metric: "ExperimentalDTree" }],
  [is("ExperimentalDTree"), { metric: "ExperimentalDTree" }, {}],
  [is("GroupedGemm", true), { grouped: true }, {}],
])("%j holds with %j and not with %j", (predicate, taken, refused) => {
  const library = open(serialised(single(10), [predicate]));
  const picks = [taken, refused].map((settings) => chosen(library, cube(), { settings }));
  expect(picks).toEqual([10, null]);
});

test.each([
  [is("And", [is("Processor", "gfx90a"), is("CUCount", 104)]), "gfx90a:104", "gfx90a:110"],
  [is("IsAPU", 1), "gfx942:apu", "gfx942"],
  [is("TargetProcessor", "gfx900"), "gfx1030", "gfx803"],
  [is("TargetProcessor", "gfx906"), "gfx906", "gfx908"],
])("%j holds on %s and not on %s", (predicate, taken, refused) => {
  const hardware = {
    type: "Hardware",
    rows: [{ predicate: is("AMDGPU", predicate), library: single(10) }],
  };
  const picks = [taken, refused].map((device) =>
    chosen(open(serialised(hardware), { device }), cube()),
  );
  expect(picks).toEqual([10, null]);
});

test("libraries of every kind nest, and an override comes first where it applies", () => {
  const forest = {
    type: "DecisionTree",
    features: sizeFeatures,
    trees: [{ tree: [node(0, 100, no, yes)], value: single(11) }],
    nullValue: single(-1),
  };
  const table = {
    type: "Matching",
    distance: "Manhattan",
    properties: [{ type: "AStride", index: 1 }],
    table: [
      { key: [900], index: 12 },
      { key: [90], value: forest },
    ],
  };
  const freeSize = { type: "FreeSize", table: [{ index: 10 }] };
  const predicates = [is("BetaOne"), truePred, truePred];
  const library = open(serialised(rows(freeSize, table, single(12)), predicates));
  expect(ranked(library, cube({ m: 101 }), 3)).toEqual([11, 12]);
  expect(ranked(library, cube({ beta: 1 }), 3)).toEqual([12, 12]);
  expect(library.selectAll(cube({ beta: 1 })).map(numberOf)).toEqual([10, 11, 12]);
  const [override] = library.solutions;
  expect([1, 0].map((beta) => chosen(library, cube({ beta }), { override }))).toEqual([10, 12]);
});

describe("a placeholder", () => {
  const pointing = (...stems) =>
    serialised(rows(...stems.map((stem) => is("Placeholder", stem))), []);

  test.each([
    ["yaml", (content) => content],
    ["dat", encode],
    ["dat.gz", (content) => gzipSync(encode(content))],
  ])("loads the %s file beside it on first use, and only then", (extension, write) => {
    const folder = folderOf({
      [`main.${extension}`]: write(pointing("part", "absent")),
      [`part.${extension}`]: write(serialised(single(10), [is("BetaZero")])),
    });
    const library = openTensile(join(folder, `main.${extension}`));
    expect(library.solutions).toEqual([]);
    expect([chosen(library, cube()), chosen(library, cube())]).toEqual([10, 10]);
    expect(library.solutions.map(({ name }) => name)).toEqual(["kernel10"]);
    expect(() => library.select(cube({ beta: 1 }))).toThrow(`absent.${extension}`);
  });

  test("stays within its library's folder", () => {
    const outside = join(folderOf({ "other.yaml": serialised(single(10)) }), "other");
    for (const stem of [outside, "../other", "..\\other", ""]) {
      expect(() => open(pointing(stem))).toThrow("the name of a file beside the library");
    }
    const folder = folderOf({ "main.yaml": pointing("link") });
    symlinkSync(`${outside}.yaml`, join(folder, "link.yaml"));
    expect(() => openTensile(join(folder, "main.yaml")).select(cube())).toThrow(
      "must not lead out",
    );
  });

  test("that names its own file is refused", () => {
    expect(() => open(pointing("library")).select(cube())).toThrow("nest more than 6 deep");
  });
});
