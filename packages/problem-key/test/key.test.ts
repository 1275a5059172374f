import {
  buildKey,
  evaluateProperty,
  gemm,
  type Property,
  parseProperty,
} from "@kernelpick/problem-key";
import { expect, test } from "vitest";

const sizes: Property[] = ["m", "n", "batch", "k"].map((field) => ({ kind: "field", field }));
const tiling = { perTileM: 1 / 128, perTileN: 1 / 64, perUnit: 1 / 16 };
const features: Property[] = [
  { kind: "tileGranularity", field: "m", perTile: 1 / 128 },
  { kind: "unitGranularity", ...tiling },
  { kind: "wavesPerSimd", ...tiling, waveScale: 0.5 },
  { kind: "problemScale" },
];
const problem = gemm({ m: 448, n: 320, k: 7, batch: 3 });

test("features describe 4 x 5 tiles on 16 units, whatever the batch", () => {
  expect(buildKey(features, problem)).toEqual([3.5 / 4, 1.25 / 2, 1, 320 * 320 * 3]);
});

test("each step is rounded to float32", () => {
  const thirds: Property = { kind: "tileGranularity", field: "m", perTile: 1 / 96 };
  // The float32 nearest to 1/96 is too large, so in float64 the product would spill into a second tile.
  expect(96 * Math.fround(1 / 96)).toBeGreaterThan(1);
  expect(evaluateProperty(thirds, gemm({ m: 96, n: 1, k: 1 }))).toBe(1);
  expect(evaluateProperty(thirds, gemm({ m: 100, n: 1, k: 1 }))).toBe(0.5208333730697632);
  expect(evaluateProperty(thirds, gemm({ m: 0, n: 1, k: 1 }))).toBeNaN();
});

test("sizes are exact unless float32 is asked for", () => {
  const large = gemm({ m: 2 ** 24 + 1, n: 1, k: 1 });
  expect(buildKey(sizes, large)[0]).toBe(2 ** 24 + 1);
  expect(buildKey(sizes, large, { float32: true })[0]).toBe(2 ** 24);
});

test("a fixed key is filled with zeros, and never overrun", () => {
  expect(buildKey(sizes, problem, { length: 6 })).toEqual([448, 320, 3, 7, 0, 0]);
  expect(() => buildKey(sizes, problem, { length: 3 })).toThrow("length 3 cannot hold 4");
  expect(buildKey([...sizes, ...sizes, ...sizes], problem)).toHaveLength(12);
  expect(() => buildKey([], problem)).toThrow("at least one property");
  expect(() => buildKey([{ kind: "field", field: "type" }], problem)).toThrow(
    'numeric field "type"',
  );
});

test("a trace names each value", () => {
  const lines: string[] = [];
  buildKey([sizes[0], features[0], features[1]], problem, { trace: (line) => lines.push(line) });
  expect(lines).toEqual([
    "key: m = 448, granularity(m / 128) = 0.875, granularity(128x64 tiles on 16 units) = 0.625",
  ]);
});

test("properties come back from JSON, and malformed ones are refused", () => {
  const all = [...sizes, ...features];
  expect(JSON.parse(JSON.stringify(all)).map(parseProperty)).toEqual(all);
  expect(() => parseProperty(null)).toThrow("unknown kind");
  expect(() => parseProperty({ kind: "field" })).toThrow("a name as field");
  expect(() => parseProperty({ kind: "wavesPerSimd", ...tiling })).toThrow("waveScale");
});

test("a property may be a function, which must give a number", () => {
  const area = ({ m, n }) => m * n;
  const lines: string[] = [];
  const key = buildKey([sizes[0], area, ({ k }) => k < 8], problem, {
    trace: (line) => lines.push(line),
  });
  expect(key).toEqual([448, 448 * 320, 1]);
  expect(lines).toEqual(["key: m = 448, area = 143360, an unnamed function = 1"]);
  expect(buildKey([() => 0.1], problem, { float32: true })).toEqual([Math.fround(0.1)]);
  const depth = ({ depth }) => depth;
  expect(() => buildKey([depth], problem)).toThrow("depth gave undefined, not a number");
  expect(() => buildKey([{ kind: "area" }], problem)).toThrow("a known kind");
});
