import { always, and, equal, includes, inRange, multipleOf, never } from "@kernelpick/predicates";
import { gemm } from "@kernelpick/problem-key";
import { type Library, nearestMatcher, select, selectAll } from "@kernelpick/selector";
import { describe, expect, test } from "vitest";
import { isAbove, isAtMost, rows, selectorOf, single } from "./hand-built.js";

const sized = (m, n, k = 1000, batch = 1) => gemm({ m, n, k, batch });
const names = (kernels) => kernels.map(({ name }) => name).join("");
const ranked = (selector, problem, top = 9) => names(select(selector, problem, { top }).ranking);

const forest: Library = {
  kind: "forest",
  features: ["m", "n", "k"],
  trees: [
    { splits: isAbove(0, 700), library: single("A") },
    { splits: isAbove(1, 700), library: single("B") },
    { splits: isAtMost(0, 300), library: single("C") },
  ],
  fallback: single("D"),
};

describe("a forest", () => {
  test.each([
    [800, 800, 800, "A", "tree"],
    [500, 800, 800, "B", "tree"],
    [500, 500, 500, "D", "fallback"],
    [300, 500, 500, "C", "tree"],
  ])("answers %i, %i, %i with %s", (m, n, k, name, via) => {
    expect(select(selectorOf(forest), sized(m, n, k))).toMatchObject({ kernel: { name }, via });
  });

  test("passes over a tree whose kernel cannot run, without evaluating it", () => {
    const selector = selectorOf(forest, { A: multipleOf("k", 7) });
    const { kernel, steps } = select(selector, sized(800, 800), { explain: true });
    expect(kernel.name).toBe("B");
    expect(steps.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^A is refused: it needs .*k.*7/),
      "Tree 1 says yes.",
      "Here n is 800, above 700.",
      "Choice 1 is B.",
    ]);
  });

  test("with no winner and no usable fallback lets the enclosing rows go on", () => {
    const selector = selectorOf(rows([always, forest], [always, single("E")]), { D: never });
    expect(ranked(selector, sized(500, 500))).toBe("E");
  });

  test("ranks the winner, the fallback and then the other trees, without repeats or overshoot", () => {
    expect(ranked(selectorOf(forest), sized(500, 800))).toBe("BDAC");
    expect(ranked(selectorOf(forest), sized(500, 800), 3)).toBe("BDA");
  });

  test("lists all usable trees whatever their verdicts, and not the fallback", () => {
    expect(names(selectAll(selectorOf(forest, { B: never }), sized(500, 500)))).toBe("AC");
  });

  test("takes properties as features, and sends their NaN above", () => {
    const features = [{ kind: "tileGranularity", field: "m", perTile: 1 / 128 }] as const;
    const trees = [{ splits: isAbove(0, 0.9), library: single("A") }];
    const selector = selectorOf({ kind: "forest", features, trees, fallback: single("B") });
    expect([256, 129, 0].map((m) => ranked(selector, sized(m, 1), 1))).toEqual(["A", "B", "A"]);
  });
});

describe("regions", () => {
  const regions = (first, second, features) => {
    const region = (splits, winner, fallback): Library => ({
      kind: "forest",
      features,
      trees: [{ splits, library: single(winner) }],
      fallback: single(fallback),
    });
    return selectorOf(
      rows(
        [first, region(isAbove(0, 5000), "A", "B")],
        [second, region(isAtMost(0, 5000), "C", "D")],
      ),
    );
  };

  test.each([
    [7000, 6500, "A"],
    [4000, 6500, "B"],
    [7000, 16500, "D"],
    [4000, 16500, "C"],
    [40000, 6500, ""],
  ])("by size answer %i, %i with %s", (m, n, name) => {
    const both = and(inRange("m", { min: 0, max: 40000 }), equal("batch", 1));
    const selector = regions(
      and(both, inRange("n", { min: 0, max: 8000 })),
      and(both, inRange("n", { min: 8000 })),
      ["m", "n", "k"],
    );
    expect(ranked(selector, sized(m, n), 1)).toBe(name);
  });

  test.each([
    [7000, 6500, 10, "A"],
    [4000, 6500, 10, "B"],
    [7000, 16500, 100, "D"],
    [4000, 16500, 100, "C"],
  ])("by batch answer %i, %i, %i with %s", (m, n, batch, name) => {
    const selector = regions(inRange("batch", { max: 64 }), inRange("batch", { min: 64 }), [
      "m",
      "n",
      "batch",
      "k",
    ]);
    expect(ranked(selector, sized(m, n, 1000, batch), 1)).toBe(name);
  });
});

describe("a table", () => {
  const table = (match, extra = {}): Library => ({
    kind: "table",
    features: ["m", "n"],
    match,
    rows: [
      { key: [10, 10], library: single("A"), speed: 1 },
      { key: [10, 10], library: single("B"), speed: 2 },
      { key: [130, 130], library: single("C") },
      { key: [100, 50], library: single("D") },
    ],
    ...extra,
  });

  test.each([
    ["euclidean", "CDBA", 1800],
    ["manhattan", "DCBA", 50],
    ["ratio", "CDBA", 1 + 2 * Math.log(1.3)],
  ])("ranks by %s distance, the faster first on a tie", (match, order, distance) => {
    const selection = select(selectorOf(table(match)), sized(100, 100), { top: 4 });
    expect([names(selection.ranking), selection.via]).toEqual([order, "nearest"]);
    expect(selection.matched.distance).toBeCloseTo(distance);
  });

  test("that is exact answers only its own keys", () => {
    expect(select(selectorOf(table("exact")), sized(10, 10))).toMatchObject({
      kernel: { name: "B" },
      via: "exact",
    });
    expect(select(selectorOf(table("exact")), sized(10, 11))).toEqual({
      kernel: null,
      via: "none",
      ranking: [],
    });
  });

  test("skips unusable rows, and gives no more than its limit", () => {
    expect(
      ranked(selectorOf(table("euclidean", { limit: 1 }), { C: never }), sized(100, 100)),
    ).toBe("D");
  });

  test("takes a distance or a whole search of the caller's", () => {
    const byN = nearestMatcher("n alone", (p, q) => Math.abs(p[1] - q[1]));
    expect(ranked(selectorOf(table(byN)), sized(1, 60), 1)).toBe("D");
    const lastUsable = {
      name: "last",
      match: ({ isUsable }) => [{ row: [0, 1, 2, 3].findLast(isUsable), distance: 0 }],
    };
    expect(ranked(selectorOf(table(lastUsable), { D: never }), sized(1, 1))).toBe("C");
  });
});

test("a map asks only the child under the value", () => {
  const entries = [{ value: "T", library: rows([always, single("A")], [always, single("B")]) }];
  const selector = selectorOf({ kind: "map", feature: "transA", entries });
  expect(ranked(selector, gemm({ m: 1, n: 1, k: 1, transA: "T" }))).toBe("AB");
  expect(ranked(selector, sized(1, 1))).toBe("");
  expect(selectAll(selector, sized(1, 1))).toEqual([]);
});

test("a leaf's ranking goes on past kernels that the device or the caller rules out", () => {
  const tree: Library = { kind: "tree", features: [], splits: [], leaves: [[0, 1]] };
  const library = rows([always, tree], [always, { kind: "fallback", kernels: [2] }]);
  const tuned = { name: "tuned", features: ["f16"] };
  const selector = {
    ...selectorOf(library, { A: includes("device.features", "f16") }),
    devices: [tuned],
  };
  const ask = (options) => select(selector, sized(1, 1), options);
  expect(ask({})).toMatchObject({ kernel: { name: "A" }, via: "tree" });
  expect(ask({ device: { name: "other", features: [] } }).kernel.name).toBe("B");
  expect(ask({ accept: ({ name }) => name === "C" })).toMatchObject({
    kernel: { name: "C" },
    via: "fallback",
  });
});

test("a planner ends the search", () => {
  const selector = selectorOf(
    rows([equal("m", 1), single("A")], [always, { kind: "planner" }], [always, single("B")]),
  );
  expect(select(selector, sized(2, 1))).toEqual({ kernel: null, via: "planner", ranking: [] });
  expect(ranked(selector, sized(1, 1))).toBe("A");
});
