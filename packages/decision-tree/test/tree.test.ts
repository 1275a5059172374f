import {
  chooseFromForest,
  findLeaf,
  no,
  rank,
  validateForest,
  validateRankingTree,
  validateVerdictTree,
  verdict,
  yes,
} from "@kernelpick/decision-tree";
import fc from "fast-check";
import { expect, test } from "vitest";

const tree = (...nodes: number[][]) =>
  nodes.map(([feature, threshold, atMost, above]) => ({ feature, threshold, atMost, above }));

test.each([
  ["two levels", tree([0, 700, 1, no], [1, 300, no, yes])],
  ["a shared split", tree([0, 700, 1, 1], [1, 300, no, yes])],
  ["an unreachable yes", tree([0, 700, no, no], [1, 300, no, yes])],
])("a tree with %s is valid", (_, splits) => {
  expect(() => validateVerdictTree(splits, 3)).not.toThrow();
});

test.each([
  [tree(), "has no splits"],
  [tree([0, 700, yes, 7]), "split 0: child 7 is past the end"],
  [tree([0, 700, -3, yes]), "child -3 is neither a split nor a leaf"],
  [tree([0, 700, yes, 0]), "split 0: child 0 does not come after its parent"],
  [tree([0, 700, 1, yes], [0, 700, 0, yes]), "split 1: child 0 does not come after its parent"],
  [tree([0, 700, 1, no], [0, 700, no, no]), "never says yes"],
  [tree([3, 700, no, yes]), "feature 3 is not in a key of 3"],
  [tree([-1, 700, no, yes]), "feature -1"],
  [tree([0, Number.NaN, no, yes]), "threshold NaN"],
  [tree([0, 700, 0.5, yes]), "child 0.5"],
])("malformed tree %# is refused", (splits, message) => {
  expect(() => validateVerdictTree(splits, 3)).toThrow(message);
});

test.each([
  [tree([0, 700, no, yes]), [800, 200, 200], true],
  [tree([0, 700, no, yes]), [600, 200, 200], false],
  [tree([0, 700, no, yes]), [700, 200, 200], false],
  [tree([0, 700, no, yes]), [Number.NaN], true],
  [tree([0, 700, 1, no], [1, 300, no, yes]), [800, 400, 200], false],
  [tree([0, 700, 1, no], [1, 300, no, yes]), [600, 400, 200], true],
  [tree([0, 700, 1, no], [1, 300, no, yes]), [600, 200, 200], false],
  // Both sides are rounded to float32.
  [tree([0, 2 ** 24, no, yes]), [2 ** 24 + 1], false],
  [tree([0, 2 ** 24, no, yes]), [2 ** 24 + 2], true],
  [tree([0, 0.1, no, yes]), [Math.fround(0.1)], false],
])("verdict %#", (splits, key, expected) => {
  expect(verdict(splits, key)).toBe(expected);
});

test("any tree is either refused or ends in a leaf, and none hangs even unchecked", () => {
  const child = fc.integer({ min: -3, max: 4 });
  const nodes = fc.array(fc.tuple(fc.nat(2), fc.nat(9), child, child), { maxLength: 4 });
  const outcome = (action) => {
    try {
      return action();
    } catch (error) {
      expect(error.badInput).toBe(true);
      return "refused";
    }
  };
  fc.assert(
    fc.property(nodes, fc.tuple(fc.nat(9), fc.nat(9)), (given, key) => {
      const leaf = outcome(() => findLeaf(tree(...given), key));
      if (outcome(() => validateVerdictTree(tree(...given), 2)) !== "refused")
        expect([0, 1]).toContain(leaf);
    }),
    { numRuns: 1000 },
  );
});

const forest = {
  trees: [
    { splits: tree([0, 700, no, yes]), value: "A" },
    { splits: tree([1, 700, no, yes]), value: "B" },
    { splits: tree([0, 300, yes, no]), value: "C" },
  ],
  fallback: "D",
};

test.each([
  [[800, 800, 800], "", "A"],
  [[500, 800, 800], "", "B"],
  [[500, 500, 500], "", "D"],
  [[800, 800, 800], "A", "B"],
  [[500, 500, 500], "D", undefined],
])("a forest answers %j, with %j unusable, by %s", (key, unusable, expected) => {
  expect(chooseFromForest(forest, key, { isUsable: (value) => value !== unusable })).toBe(expected);
});

test("a forest's fault names its tree", () => {
  expect(() => validateForest(forest, 1)).toThrow("tree 1: split 0: feature 1");
});

test("a ranking tree may be one leaf, and ranks only choices that exist", () => {
  expect(rank({ splits: [], leaves: [[1, 0]] }, [])).toEqual([1, 0]);
  expect(() => validateRankingTree({ splits: [], leaves: [[2]] }, 0, 2)).toThrow("no choice 2");
  expect(() => validateRankingTree({ splits: tree([0, 1, -1, -2]), leaves: [[0]] }, 1, 1)).toThrow(
    "child -2",
  );
});
