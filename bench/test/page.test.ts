// `npm run performance` runs this file with `--update`, which writes the pages.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fill } from "../src/page/fill.js";
import { storedResults } from "../src/page/results.js";
import { benchPath } from "../src/paths.js";

test.each(["docs/performance.md", "README.md"])(
  "%s has the stored results, or else needs `npm run performance`",
  async (page) => {
    const path = benchPath("..", page);
    await expect(fill(readFileSync(path, "utf8"), storedResults())).toMatchFileSnapshot(path);
  },
);

const row = (key, micros, peerMicros, peerBestMicros) => {
  return { key, kernel: "tiled", micros, peerMicros, peerBestMicros };
};
const result = {
  host: { processor: "Xeon", card: "NVIDIA H200" },
  device: { backend: "cuda", name: "nvidia" },
  tuningSeconds: 57.9,
  between: true,
  rows: [row("small", 1, 8, 4), row("large", 100, 50, 25)],
};
const filled = (request: string) =>
  fill(`<!-- ${request}\n-->\nstale\n<!-- end -->`, new Map([["cuda-gemm-f32", result]]));

test("a gain on small cases does not hide a loss by total time, or the library's best", () => {
  const page = filled("comparisons\ncuda-gemm-f32 = two shapes\ncuda-gemm-f16 = more");
  expect(page).toContain("| H200 | 58 s | between others | 2 | **2.00** | 0.57 | 0.50 |");
  expect(page).toMatch(/best of eight[ |]+2 \| \*\*1.00\*\* \| 0.29 \| 0.25 \|/);
  expect(page).toContain("No result is stored for `cuda-gemm-f16`.");
  expect(page).not.toContain("stale");
});

test("a result that the page does not ask for is shown all the same", () => {
  expect(filled("others")).toContain("**2.00**");
});

test("a misspelt suite or field is an error, and not an empty table", () => {
  expect(() => filled("comparisons\ncuda-gem = shapes")).toThrow("no suite cuda-gem");
  expect(() => filled("table cuda-gemm-f32.rows.*\nTime = millis")).toThrow("has no millis");
});
