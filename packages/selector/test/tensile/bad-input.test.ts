import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SelectorError } from "@kernelpick/selector";
import { openTensile, parseSettings } from "@kernelpick/selector/tensile";
import { encode } from "@msgpack/msgpack";
import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import {
  chosen,
  entry,
  folderOf,
  forestLogic,
  listLogic,
  no,
  node,
  open,
  serialised,
  single,
  sized,
  sizeFeatures,
  solution,
  yes,
} from "./files.js";

const withTree = (...tree) => forestLogic([{ trees: [{ tree, solution: 0 }] }]);
const treePlace = "Library[0].trees[0].tree: invalid tree:";

test.each([
  [
    '[11]: unknown kind of library or distance "Prediction"',
    listLogic({ tail: [null, "Prediction"] }),
  ],
  ['[10]: unknown metric "Speed"', listLogic({ tail: ["Speed"] })],
  ["[4].DataType: unknown data type code 40", listLogic({ type: { DataType: 40 } })],
  ["[7][0][1][0]: there is no solution 3 among 1", listLogic({ table: [entry(1, 1, 1, 3)] })],
  ["at least 9 items", listLogic().slice(0, 8)],
  [`${treePlace} the tree has no splits`, withTree()],
  [`${treePlace} split 0: child 7 is past the end`, withTree(node(0, 7, yes, 7))],
  [`${treePlace} split 0: child -3`, withTree(node(0, 7, -3, yes))],
  [
    `${treePlace} split 1: child 0 does not come after`,
    withTree(node(0, 7, 1, yes), node(0, 7, 0, yes)),
  ],
  [`${treePlace} the tree never says yes`, withTree(node(0, 7, no, no))],
  [`${treePlace} split 0: feature 3`, withTree(node(3, 7, no, yes))],
  [
    'features[0].type: unknown feature "Mood"',
    forestLogic([{ features: [{ type: "Mood" }], trees: [] }]),
  ],
  ['library.type: unknown kind of library "Oracle"', serialised({ type: "Oracle" })],
  ["library.index: no solution has index 0", serialised(single(0))],
  ["at least one property", serialised({ type: "Matching", properties: [] })],
  ["neither Tensile logic nor", "- {M: 1, N: 2}"],
  ["at line 2", "a: 1\n\tb: 2"],
])("is refused by name and place: %s", (message, content) => {
  expect(() => open(content)).toThrow(message);
});

test("options are refused with what would be right", () => {
  expect(() => open(listLogic(), { device: "MI300" })).toThrow("write gfx942");
  expect(() => open(listLogic(), { distance: "Cosine" })).toThrow("there are Euclidean");
  expect(() => parseSettings({ metric: "Fast" })).toThrow("there are DeviceEfficiency");
  expect(() => parseSettings({ deterministic: "1" })).toThrow("there are true, false");
});

test("a byte order mark, CRLF, anchors and merges change nothing", () => {
  const [shared] = listLogic()[5];
  const table = [entry(8, 8, 8, 1)];
  const text = dump(listLogic({ solutions: [shared, shared], table }));
  expect(text).toContain("*ref_0");
  const edited = `\ufeff# tuned\n${text.replace("*ref_0", "{<<: *ref_0}")}`.replaceAll(
    "\n",
    "\r\n",
  );
  expect(chosen(open(edited), sized(8, 8, 8))).toBe(1);
});

describe("input past a limit is refused", () => {
  const levels = Array.from(
    { length: 30 },
    (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`,
  );
  const nestedClaims = Buffer.from(`81a161${"dd00001000".repeat(4000)}`, "hex");
  test.each([
    ["aliases expand", `a0: &a0 [1]\n${levels.join("\n")}`],
    ["nests more than 100", "library: &self {type: Problem, rows: [{library: *self}]}"],
    ["maxDepth", "[".repeat(100_000)],
    ["nests more than 100", nestedClaims],
    ["cut short", Buffer.from("81a161dd00100000", "hex")],
    ["over 12000000 values", Buffer.from("81a161ddffffffff", "hex")],
    ["over 12000000 values", `[${"[],".repeat(6_100_000)}]`],
    ["larger than", gzipSync(Buffer.alloc(65 * 2 ** 20), { level: 1 })],
  ])("%s", (message, content) => {
    expect(() => open(content)).toThrow(message);
  });

  test("a large file is not read", () => {
    const path = join(folderOf({ "large.yaml": "" }), "large.yaml");
    truncateSync(path, 65 * 2 ** 20);
    expect(() => openTensile(path)).toThrow("over 64 MiB");
  });
});

describe("a mutated file gives a result or our own error", () => {
  const guarded = solution({ AssertSizeEqual: { 2: 1 }, AssertBetaValue: false, BufferLoad: true });
  const region = [{ type: "SizeInRange", index: 0, value: { min: 1, max: 99 } }];
  const waves = { type: "WavesPerSIMD", value: { mt0: 0.5, mt1: 0.5, cus: 0.1, ws: 1 } };
  const trees = [{ tree: [node(0, 700, 1, no), node(1, 3, no, yes)], solution: 0 }];
  const table = {
    type: "Matching",
    distance: "GridBased",
    properties: sizeFeatures,
    table: [{ key: [8, 8, 8], index: 10, speed: 1 }],
  };
  const hardware = { type: "AMDGPU", value: { type: "Processor", value: "gfx90a" } };
  const conditions = [
    { type: "AIGreaterThanEqual", value: 0.5 },
    { type: "WorkspaceCheck", value: [4, 0, 2] },
    { type: "BufferStoreOffsetLimitCheck", value: 64 },
    { type: "TypesEqual", value: ["Float", "Float", "Float", "Float"] },
  ];
  const samples = [
    listLogic({ solutions: [guarded], tail: ["DeviceEfficiency", "GridBased"] }),
    forestLogic([{ region, features: [waves, waves], trees, fallback: 0 }], [guarded]),
    serialised({ type: "Hardware", rows: [{ predicate: hardware, library: table }] }, [
      { type: "And", value: conditions },
    ]),
  ];

  function tryOut(path, bytes) {
    writeFileSync(path, bytes);
    try {
      const library = openTensile(path);
      library.select(sized(64, 64, 64), { top: 3, explain: true });
      library.selectAll(sized(0, 1, 0));
    } catch (error) {
      if (!(error instanceof SelectorError)) throw error;
    }
  }

  const strays = [
    null,
    -1,
    0,
    1.5,
    2 ** 64,
    1e-9,
    Number.NaN,
    Infinity,
    true,
    "",
    "constructor",
    [],
    {},
    [[]],
  ];
  function* mutations(value) {
    yield* strays;
    if (typeof value !== "object" || value === null) return;
    for (const [name, part] of Object.entries(value)) {
      for (const changed of mutations(part)) {
        yield Object.assign(Array.isArray(value) ? [] : {}, value, { [name]: changed });
      }
    }
  }

  test("whichever value is replaced", () => {
    const path = join(folderOf({}), "library.yaml");
    for (const sample of samples) {
      expect(chosen(open(sample), sized(64, 64, 64))).not.toBeNull();
      for (const mutated of mutations(sample)) tryOut(path, dump(mutated));
    }
  });

  test("whichever bytes are changed or cut", () => {
    const path = join(folderOf({}), "library.yaml");
    const files = [...samples.map((sample) => dump(sample)), encode(samples[2])];
    const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.property(fc.constantFrom(...files), edits, (file, changes) => {
      const bytes = [...Buffer.from(file)];
      for (const [at, cut, added] of changes) bytes.splice(at % bytes.length, cut, ...added);
      tryOut(path, Buffer.from(bytes));
    });
    fc.assert(property, { numRuns: 1500 });
  });
});
