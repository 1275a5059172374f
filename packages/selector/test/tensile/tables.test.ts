import fc from "fast-check";
import { expect, test } from "vitest";
import {
  chosen,
  entry,
  listLogic,
  open,
  plainSolutions,
  ranked,
  sized,
  solution,
} from "./files.js";
import { logicOf, pick } from "./oracle.js";

const liteGrid = ["DeviceEfficiency", "GridBased"];

// So few values make ties, repeated keys and unusable cells common.
const small = fc.integer({ min: 1, max: 6 });
const entries = fc.array(
  fc.tuple(
    small,
    small,
    small,
    fc.nat(5),
    fc.record({ speed: fc.nat(2), batch: fc.constantFrom(1, 1, 2) }),
  ),
  { minLength: 1, maxLength: 40, size: "max" },
);
const picky = [1, 1, 2, 2, 3, 4].map((multiple) =>
  solution({ AssertSummationElementMultiple: multiple }),
);

test.each([
  ...["Euclidean", "Manhattan", "Ratio", "JSD", "Equality", "GridBased"].map((distance) => [
    distance,
    [null, null, distance],
  ]),
  ["TensileLite's GridBased", liteGrid],
])("%s picks what a scan picks, ties included", (_, tail) => {
  const problems = fc
    .sample(fc.tuple(small, small, small, fc.constantFrom(1, 1, 2, 3)), 40)
    .map(([m, n, k, batch]) => sized(m, n, k, { batch }));
  const property = fc.property(entries, (rows) => {
    const logic = listLogic({ solutions: picky, table: rows.map((row) => entry(...row)), tail });
    const library = open(logic);
    for (const problem of problems) {
      const expected = pick(logicOf(logic), problem);
      const ranking = ranked(library, problem, 4);
      expect([chosen(library, problem), ranking[0] ?? null]).toEqual([expected, expected]);
      expect(new Set(ranking).size).toBe(ranking.length);
      if (!tail.includes("GridBased")) expect(ranking.length).toBeLessThan(2);
    }
  });
  fc.assert(property, { numRuns: 30 });
});

test("each distance is reported by its own formula", () => {
  const logic = listLogic({ table: [entry(10, 20, 30, 0)] });
  const distanceBy = (distance, problem = sized(20, 40, 60)) =>
    open(logic, { distance }).select(problem).matched?.distance;
  expect(distanceBy("Euclidean")).toBe(1400);
  expect(distanceBy("manhattan")).toBe(60);
  expect(distanceBy("Ratio")).toBeCloseTo(1 + 3 * Math.LN2);
  expect(distanceBy("JSD")).toBe(0);
  expect(distanceBy("GridBased", sized(5, 20, 30))).toBe(400);
  expect(distanceBy("GridBased", sized(40_010, 20, 30))).toBe(10_000 * 40_000);
  expect(distanceBy("Equality")).toBeUndefined();
});

test("the random distance reaches every usable row", () => {
  const table = [entry(1, 1, 1, 0), entry(900, 9, 9, 1), entry(5, 5, 5, 2)];
  const library = open(listLogic({ solutions: picky, table }), { distance: "Random" });
  const picks = Array.from({ length: 100 }, () => chosen(library, sized(1, 1, 1)));
  expect(new Set(picks)).toEqual(new Set([0, 1]));
});

test("a grid ranks a triangle of cells, then further cells, then earlier rows backwards", () => {
  const sides = [10, 20, 30, 40];
  const table = sides.flatMap((m, down) => sides.map((n, at) => entry(m, n, 8, 4 * down + at)));
  const library = open(listLogic({ solutions: plainSolutions(16), table, tail: liteGrid }));
  expect(ranked(library, sized(11, 11, 8), 3)).toEqual([5, 6, 9]);
  expect(ranked(library, sized(11, 11, 8), 6)).toEqual([5, 6, 7, 9, 10, 13]);
  expect(ranked(library, sized(31, 21, 8), 5)).toEqual([14, 15, 13, 12, 11]);
  expect(ranked(library, sized(11, 11, 8), Infinity)).toHaveLength(16);
});

test("an answer says how far its entry's sizes are, the batch included", () => {
  const library = open(listLogic());
  const standing = (...given) => library.select(sized(...given)).standing;
  expect(standing(64, 64, 64)).toBe("tuned");
  expect(standing(128, 40, 64)).toBe("near");
  expect(standing(64, 64, 64, { batch: 8 })).toBe("far");
  expect(standing(64, 64, 64, { type: "f16" })).toBe("none");
  expect(library.select(sized(16, 64, 64))).toMatchObject({ factor: 4, tunedFor: { m: 64 } });
});
