import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  InterchangeError,
  looksLikeRecording,
  readRecording,
  readT1Space,
  recordedTrials,
} from "@kernelpick/autotune/interchange";
import { parseTrial } from "@kernelpick/kernel-cache-nearest";
import { buildSpace } from "@kernelpick/predicates";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";

const read = (text, onWarning) => readRecording(Buffer.from(text), "file", onWarning);
const summary = ({ rows }) =>
  rows.map(({ configuration, outcome }) => [configuration, outcome.micros ?? outcome.status]);

const expected = [
  [{ tile: 16, order: "row" }, 1500],
  [{ tile: 32, order: "row" }, "compile-failed"],
  [{ tile: 32, order: "col" }, 250],
];

const table = "tile,order,status,time_ms\n16,row,ok,1.5\n32,row,compile_failed,\n32,col,ok,0.25\n";

const cache = `{
"device_name": "Card", "kernel_name": "gemm", "problem_size": [64, 32], "tune_params_keys": ["tile", "order"],
"cache": {
"16,row": {"tile": 16, "order": "row", "time": 1.5, "times": [1, 2], "timestamp": "2024-02-03 10:00:00.123456+01:00"},
"32,row": {"tile": 32, "order": "row", "time": "CompilationFailedConfig"},
"32,col": {"tile": 32, "order": "col", "time": 0.25, "GFLOP/s": Infinity}}
}`;

const t4 = JSON.stringify({
  schema_version: "1.0.0",
  metadata: { timeunit: "seconds" },
  results: [
    {
      configuration: expected[0][0],
      times: { runtimes: [0.001, 0.002] },
      invalidity: "correct",
      correctness: 1,
    },
    { configuration: expected[1][0], times: {}, invalidity: "compile", correctness: 0 },
    {
      configuration: expected[2][0],
      times: {},
      invalidity: "correct",
      correctness: 1,
      measurements: [{ name: "time", value: 0.25, unit: "ms" }],
    },
  ],
});

const t1 = JSON.stringify({
  ConfigurationSpace: {
    TuningParameters: [
      { Name: "tile", Type: "int", Values: "[2**i for i in range(4, 6)]" },
      { Name: "order", Type: "string", Values: "['row', 'col']" },
    ],
    Conditions: [{ Expression: "tile > 16 or order == 'row'" }],
  },
});

describe.each(Object.entries({ table, cache, t4 }))("a %s", (_, text) => {
  test.each([
    ["as it is", text],
    ["gzipped", gzipSync(text)],
    ["with a byte order mark and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["among blank lines", `\n\n${text}\n\n`],
  ])("reads %s", (_, bytes) => {
    expect(summary(read(bytes))).toEqual(expected);
    expect(looksLikeRecording(Buffer.from(bytes))).toBe(true);
  });
});

test.each([
  ["semicolons", table.replaceAll(",", ";")],
  ["tabs", table.replaceAll(",", "\t")],
  ["a title, spaces and an empty row", `Timings of "A"\n${table.replaceAll(",", " , ")},,,\n`],
  [
    "another order and case",
    "TIME_MS,Status,tile,order\n1.5,OK,16,row\n,compile_failed,32.0,row\n.25,ok,32,col",
  ],
  [
    "a further measurement",
    table.replace(/.+/g, (line, offset) => `${line},${offset ? offset : "gflops"}`),
  ],
])("a table reads with %s", (_, text) => expect(summary(read(text))).toEqual(expected));

test("a cache file left unfinished gives its whole entries, with a warning", () => {
  const [warnings, open] = [[], cache.slice(0, cache.indexOf('\n"32,col"'))];
  expect(summary(read(open, (warning) => warnings.push(warning)))).toEqual(expected.slice(0, 2));
  expect(summary(read(`${open}\n"32,col": {"ti`))).toEqual(expected.slice(0, 2));
  expect(warnings).toEqual([expect.stringContaining("file: the file is unfinished")]);
});

test("a failure is found where the objective stands, and in its old spelling", () => {
  const byObjective = cache
    .replace('"cache"', '"objective": "GFLOP/s", "cache"')
    .replace('"time": "Comp', '"GFLOP/s": "Comp');
  expect(summary(read(byObjective))).toEqual(expected);
  expect(read(cache.replace("0.25", "1e20")).rows[2].outcome.status).toBe("launch-failed");
});

test("text that spells a number that JSON lacks stays text", () => {
  expect(read(cache.replace('"Card"', '"A, NaN, B"')).device).toBe("A, NaN, B");
});

test.each([
  ["", "file: it is empty"],
  ["hello", "expected a Kernel Tuner cache file"],
  [t1, "T1 description, which has no timings"],
  [Buffer.from(table, "utf16le"), "UTF-16"],
  [gzipSync(table).subarray(0, 30), "gzip data is damaged"],
  ["tile,status,time_ms\n", "no results"],
  ["tile,tile,time_ms\n1,1,1", 'two columns named "tile"'],
  [table.replace("1.5", "fast"), 'row 0: time_ms is "fast"'],
  [table.replace("0.25", "-1"), 'row 2: time_ms is "-1"'],
  [table.replace("compile_failed", "oops"), 'row 1: status is "oops"'],
  [table.replace("16,row", "16"), "line 2"],
  [cache.replace('"tile": 16, ', ""), 'entry "16,row": it has no usable value for "tile"'],
  [cache.replace("0.25", '"0.25"'), 'time is "0.25"'],
  [t4.replace("seconds", "weeks"), 'unit of time is "weeks"'],
  [t4.replace("1.0.0", "2.0.0"), "only version 1"],
  [t4.replace('"compile"', '"melted"'), "results.1: invalidity"],
  [`{"results": ${"[".repeat(1e5)}${"]".repeat(1e5)}}`, "results.0"],
])("bad file %# is refused", (text, message) => {
  expect(() => read(text)).toThrow(InterchangeError);
  expect(() => read(text)).toThrow(message);
});

test.each([
  [
    t1.replace("range(4, 6)", "range(4, six)"),
    'file: parameter "tile": in "[2**i for i in range(4, six)]": unknown name "six"',
  ],
  [t1.replace('"int"', '"string"'), '"16" is not of its type'],
  [t1.replace('"order"', '"tile"'), "two parameters"],
  [t1.replace(" or ", " || "), "Conditions.0"],
  [cache, "ConfigurationSpace"],
])("bad T1 file %# is refused", (text, message) => {
  expect(() => readT1Space(Buffer.from(text), "file")).toThrow(message);
});

test("a damaged file gives a result or our own error", () => {
  const pieces = [
    "",
    '"',
    ",",
    "\n",
    "{",
    "}",
    "[",
    "]",
    "-",
    "null",
    "1e999",
    "9",
    "__proto__",
    "\u0000",
    "é",
    "NaN",
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...pieces)), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.constantFrom(table, cache, t4, t1), edits, (original, changes) => {
      const text = changes.reduce((before, [place, length, piece]) => {
        const from = place % before.length;
        return before.slice(0, from) + piece + before.slice(from + length);
      }, original);
      let trials = [];
      try {
        if (original === t1) buildSpace(readT1Space(Buffer.from(text), "file"));
        else trials = recordedTrials(read(text));
      } catch (error) {
        expect(error.badInput, error.stack).toBe(true);
      }
      for (const trial of trials) expect(parseTrial(trial)).toEqual(trial);
    }),
    { numRuns: 3000 },
  );
});

describe("trials", () => {
  test("keep the device, problem, samples and time", () => {
    const [first, second] = recordedTrials(read(cache));
    expect(first).toMatchObject({
      at: "2024-02-03T09:00:00.123Z",
      device: { backend: "imported", name: "Card" },
      problem: "imported_gemm:x=64,y=32",
      kernel: { parameters: { tile: 16, order: "row" } },
      outcome: { status: "measured", samplesMicros: [1000, 2000], relativeError: null },
    });
    expect(second.outcome).toEqual({ status: "compile-failed", reason: "CompilationFailedConfig" });
  });

  test("leave out what never ran", () => {
    expect(recordedTrials(read(cache.replace("CompilationFailed", "Invalid")))).toHaveLength(2);
  });

  test("of a nameless device keep their ids as the file grows, and differ from another's", () => {
    const shorter = table.slice(0, table.indexOf("32,col"));
    const [whole, part, other] = [table, shorter, table.replace("1.5", "1.6")].map((text) =>
      recordedTrials(read(text)),
    );
    expect(whole.slice(0, 2)).toEqual(part);
    expect(other[0].device.name).not.toBe(whole[0].device.name);
  });
});

describe.skipIf(lacksData)("published files", () => {
  const bytes = (...parts) => readFileSync(dataPath("search-spaces", ...parts));

  test.each([
    ["convolution-a100.cache", 4362],
    ["convolution-a100.t4", 4362],
    ["convolution-mi250x.cache", 4362],
    ["gemm-rtx3090.cache", 17956],
  ])("%s has the rows of its table", (name, count) => {
    const [original, converted] = [
      bytes("original", `${name}.json.gz`),
      bytes("tables", `${name.split(".")[0]}.csv.gz`),
    ].map(
      (file) =>
        new Map(
          summary(read(file)).map(([configuration, time]) => [JSON.stringify(configuration), time]),
        ),
    );
    const differs = ([key, time]) =>
      time !== converted.get(key) && !(Math.abs(time / converted.get(key) - 1) < 1e-6);
    expect([original.size, converted.size]).toEqual([count, count]);
    expect([...original].find(differs)).toBeUndefined();
  });

  // The last two were counted by Python, from the same files.
  test.each([
    ["convolution", 4362],
    ["dedispersion", 11130],
    ["gemm", 116928],
    ["hotspot", 82984],
  ])("the T1 space of %s has %i configurations", (name, size) => {
    expect(buildSpace(readT1Space(bytes("t1", `${name}.json`), name)).size).toBe(size);
  });
});

test("a table's decimal commas and UTF-16 are read, and another objective is warned of", () => {
  const local = table.replaceAll(",", ";").replaceAll(".", ",");
  expect(summary(read(Buffer.from(`\ufeff${local}`, "utf16le")))).toEqual(expected);
  const warnings: string[] = [];
  const energy = cache.replace('"cache"', '"objective": "nvml_energy", "cache"');
  readRecording(Buffer.from(energy), "file", (message) => warnings.push(message));
  expect(warnings).toEqual([expect.stringContaining('tuned for "nvml_energy"')]);
});
