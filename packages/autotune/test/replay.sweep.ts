import { readFileSync } from "node:fs";
import { readRecording, replay } from "@kernelpick/autotune/interchange";
import { buildSpace } from "@kernelpick/predicates";
import { describe, expect, test } from "vitest";
import { dataPath, lacksData } from "../../../test/data.js";

/** 400 rows, x slowest. */
function recording(time, header = "x,y") {
  const lines = Array.from({ length: 400 }, (_, row) => [Math.floor(row / 20), row % 20]).map(
    ([x, y]) => [x, y, time(x, y)].join(),
  );
  return readRecording(Buffer.from(`${header},time_ms\n${lines.join("\n")}`), "table");
}

const bowl = (x, y) => (x === 0 ? "" : 1 + (x - 13) ** 2 + (y - 4) ** 2);
const table = recording(bowl);

test("run i is the run of seed + i, and a smaller budget is its beginning", () => {
  const [, second] = replay(table, { budget: 20, seed: 5, runs: 2 });
  expect(new Set(second.visited).size).toBe(20);
  expect(replay(table, { budget: 12, seed: 6 })[0].visited).toEqual(second.visited.slice(0, 12));
});

test("times that were never asked for have no effect", () => {
  const [{ visited }] = replay(table, { budget: 25, seed: 1 });
  const altered = recording((x, y) => (visited.includes(20 * x + y) ? bowl(x, y) : 0.001));
  expect(replay(altered, { budget: 25, seed: 1 })[0].visited).toEqual(visited);
});

test("failed rows count, and a large budget ends with the table", () => {
  const run = (budget) => replay(table, { budget, seed: 1, strategy: "exhaustive", ahead: 3 })[0];
  expect(run(3)).toEqual({ seed: 1, visited: [0, 1, 2], best: null, fractionOfOptimum: 0 });
  expect(run(1e9)).toMatchObject({ visited: { length: 400 }, best: 264, fractionOfOptimum: 1 });
});

test("a prior is matched by parameter name, not by row or column", () => {
  const transposed = recording((y, x) => bowl(x, y), "y,x");
  expect(replay(table, { budget: 1, seed: 1, priors: [transposed] })[0].visited).toEqual([264]);
  expect(() => replay(table, { budget: 1, seed: 1, priors: [recording(bowl, "x,z")] })).toThrow(
    'no parameter "y"',
  );
});

test("a space narrows the rows, which keep their numbers", () => {
  const within = buildSpace({ parameters: { x: [1, 2], y: [0, 1] }, constraints: ["x > y"] });
  expect(replay(table, { budget: 9, seed: 1, within, strategy: "exhaustive" })[0]).toMatchObject({
    visited: [20, 40, 41],
    fractionOfOptimum: 1,
  });
});

describe.skipIf(lacksData)("on published tables", () => {
  const load = (name) =>
    readRecording(readFileSync(dataPath("search-spaces", "tables", `${name}.csv.gz`)), name);
  const mean = (runs) => runs.reduce((sum, run) => sum + run.fractionOfOptimum, 0) / runs.length;

  // Kernel Tuner's best strategy there scores 0.821.
  test("100 trials come close to the optimum where the median row is 30 times slower", () => {
    expect(
      mean(replay(load("convolution-mi250x"), { budget: 100, seed: 0, runs: 4 })),
    ).toBeGreaterThan(0.93);
  });

  // Following the other devices alone stays at 0.679.
  test("misleading priors do not trap the search", () => {
    const priors = ["a4000", "mi250x", "w6600"].map((device) => load(`convolution-${device}`));
    expect(
      mean(replay(load("convolution-a100"), { budget: 200, seed: 0, runs: 4, priors })),
    ).toBeGreaterThan(0.88);
  });

  // The prior leads to a local optimum of 0.941, two changes away from anything better.
  test("a search that has spent one basin goes on to another", () => {
    const priors = [load("gemm-rtx3090")];
    const runs = replay(load("gemm-rtx2080ti"), { budget: 200, seed: 0, runs: 6, priors });
    expect(mean(runs)).toBeGreaterThan(0.965);
  });
});
