import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { speedupFigures, summarise } from "../src/comparison.js";
import { benchPath } from "../src/paths.js";
import { suiteNamed, suites } from "../src/suites/index.js";
import { mediansInTurns } from "../src/timing.js";

const readJson = (path: string) => JSON.parse(readFileSync(benchPath(path), "utf8"));

describe("figures", () => {
  const rows = [1, 2, 8, 16].map((peerMicros) => ({ key: `${peerMicros}`, micros: 1, peerMicros }));

  test("a target covers all rows, the worst few, or some against another time", () => {
    const figures = speedupFigures(rows, [
      { atLeast: 3 },
      { atLeast: 1.5, worst: 2 },
      { name: "some", where: ({ key }) => key === "8", against: () => 0.5 },
    ]);
    expect(figures).toMatchObject([
      { name: "geometric mean", value: expect.closeTo(4), atLeast: 3, speedups: { total: 6.75 } },
      { name: "worst", value: 1 },
      { name: "worst 2", value: expect.closeTo(Math.SQRT2), atLeast: 1.5 },
      { name: "some", value: 0.5 },
    ]);
  });

  test.each([{ micros: null }, { peerMicros: null }, { micros: -0.1 }])(
    "a row with %o leaves no figure",
    (gap) => {
      const all = [...rows, { ...rows[0], ...gap }];
      expect(summarise(all)).toBeNull();
      expect(speedupFigures(all).map(({ value }) => value)).toEqual([null, null]);
    },
  );
});

test("sides take turns, in both orders", async () => {
  const order: number[] = [];
  const sides = [0, 1].map((side) => async () => order.push(side));
  expect(await mediansInTurns(sides, 3)).toEqual([4, 3]);
  expect(order).toEqual([0, 1, 1, 0, 0, 1]);
});

test.each(readdirSync(benchPath("results")))("the stored %s is a suite's result", (file) => {
  const result = readJson(`results/${file}`);
  const figures = suiteNamed(file.replace(/\.json$/, "")).figures(result);
  for (const { value } of figures) expect(value).toBeGreaterThan(0);
  const headline = result.speedup?.geomean ?? result.geomean;
  if (headline) expect(figures[0].value).toBeCloseTo(headline);
});

test("suites have distinct names, and need only listed packages", () => {
  expect(new Set(suites.map(({ name }) => name)).size).toBe(suites.length);
  const listed = Object.keys({
    ...readJson("package.json").dependencies,
    ...readJson("../package.json").devDependencies,
  });
  expect(listed).toEqual(
    expect.arrayContaining(suites.flatMap(({ needs }) => needs?.packages ?? [])),
  );
});
