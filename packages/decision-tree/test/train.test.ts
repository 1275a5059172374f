import { growPortfolio, rank, trainTree, validateRankingTree } from "@kernelpick/decision-tree";
import { describe, expect, test } from "vitest";

const range = (length) => Array.from({ length }, (_, at) => at);
const noise = (at) => Math.abs(Math.sin(at * 12.9898) * 43758.5453) % 1;

/** Three choices that win at small, middling and large sizes, beside a feature that means nothing. */
const crossing = range(150).map((at) => {
  const size = 1.05 ** at;
  return { key: [size, noise(at)], costs: [1 + size, 8 + size / 3, 60 + size / 10] };
});

test("learns where choices cross over, the same way each time", () => {
  const { tree, heldOutEfficiency } = trainTree(crossing);
  validateRankingTree(tree, 2, 3);
  expect([2, 50, 1000].map((size) => rank(tree, [size, 0.5])[0])).toEqual([0, 1, 2]);
  expect(rank(tree, [1000, 0.5])).toEqual([2, 1, 0]);
  expect(heldOutEfficiency).toBeGreaterThan(0.99);
  expect(trainTree(crossing).tree).toEqual(tree);
});

test.each([1, 2])("keeps to %i leaves", (maxLeaves) => {
  expect(trainTree(crossing, { maxLeaves }).tree.leaves).toHaveLength(maxLeaves);
});

test("goes by what a wrong choice costs, not by how often it wins", () => {
  const examples = range(40).map((at) => ({ key: [0], costs: at % 4 ? [1, 1.01] : [3, 1] }));
  expect(trainTree(examples).tree.leaves).toEqual([[1, 0]]);
});

test("goes by weight", () => {
  const examples = range(40).map((at) =>
    at % 4 ? { key: [0], costs: [1, 1.2] } : { key: [0], costs: [1.2, 1], weight: 100 },
  );
  expect(trainTree(examples).tree.leaves).toEqual([[1, 0]]);
});

test("ranks a specialist ahead of a generalist with a better mean", () => {
  const examples = range(60).map((at) => ({
    key: [at],
    costs: at < 20 ? [1.1, 1] : [1, Infinity],
  }));
  expect(trainTree(examples, { maxLeaves: 1 }).tree.leaves).toEqual([[1, 0]]);
});

test("does not trust a choice far from the few places where it was tried", () => {
  const examples = range(80).map((at) => ({
    key: [at],
    costs: [1.05, at < 8 ? 1 : Number.NaN, 2],
  }));
  const { tree } = trainTree(examples);
  expect([2, 60].map((size) => rank(tree, [size])[0])).toEqual([1, 0]);
});

test("copies of an example cannot flatter the held-out figure", () => {
  const examples = range(400).map((at) => {
    const group = at % 80;
    return { key: [noise(group)], costs: noise(group + 999) < 0.5 ? [1, 2] : [2, 1], group };
  });
  expect(trainTree(examples).heldOutEfficiency).toBeLessThan(0.82);
  expect(
    trainTree(examples.map(({ key, costs }) => ({ key, costs }))).heldOutEfficiency,
  ).toBeGreaterThan(0.9);
});

test("one example is learnt, with nothing to hold out", () => {
  const trained = trainTree([{ key: [1], costs: [3, 1, 2] }]);
  expect(trained).toMatchObject({ tree: { leaves: [[1, 2, 0]] }, heldOutEfficiency: null });
});

test.each([
  [[], "no examples"],
  [
    [
      { key: [1], costs: [1] },
      { key: [], costs: [1] },
    ],
    "example 1 has 0 features",
  ],
  [[{ key: [1], costs: [0] }], "cost 0 is not positive"],
  [[{ key: [1], costs: [1], weight: -1 }], "weight -1"],
  [[{ key: [1], costs: [Infinity] }], "no example has"],
])("bad examples %# are refused", (examples, message) => {
  expect(() => trainTree(examples)).toThrow(message);
});

test("a portfolio starts with the best all-rounder, and leaves out what saves nothing", () => {
  const examples = [
    { key: [], costs: [1, 4, 1.25, 9] },
    { key: [], costs: [4, 1, 2, 9] },
  ];
  expect(growPortfolio(examples)).toEqual([
    { choice: 2, efficiency: expect.closeTo(Math.sqrt(0.4)) },
    { choice: 1, efficiency: expect.closeTo(Math.sqrt(0.8)) },
    { choice: 0, efficiency: 1 },
  ]);
});

describe("with estimates", () => {
  /** Choice c is best at a size of 2^c, and the odd ones take half as long again as is estimated. */
  const estimateCost = ([size], choice) => 1 + 0.1 * Math.abs(Math.log2(size) - choice);
  const costOf = (size, choice) => estimateCost([size], choice) * (choice % 2 ? 1.5 : 1);
  const choices = range(24);
  const examples = range(60).map((at) => {
    const size = 2 ** (at / 5);
    const isTried = (choice) => Math.abs(choice - at / 5) <= 1;
    return { key: [size], costs: choices.map((one) => (isTried(one) ? costOf(size, one) : NaN)) };
  });
  const options = {
    estimateCost,
    describeChoice: (_, choice) => [choice % 2],
    vary: (_, random) => ({ key: [2 ** (23 * random())], choices }),
    effort: 0.2,
  };

  test("what was learnt of their errors holds for choices that were never tried", () => {
    const { tree, heldOutEfficiency } = trainTree(examples, options);
    const sizes = [2 ** 4.6, 2 ** 16.7, 2 ** 21.3];
    expect(sizes.map((size) => rank(tree, [size])[0])).toEqual([4, 16, 22]);
    expect(heldOutEfficiency).toBeGreaterThan(0.98);
  });

  test("a few choices are kept that also serve where there is no example", () => {
    const { tree, portfolio } = trainTree(examples, { ...options, maxChoices: 3 });
    const kept = portfolio.map(({ choice }) => choice);
    expect(kept).toHaveLength(3);
    expect(Math.max(...kept)).toBeGreaterThan(15);
    for (const leaf of tree.leaves) expect(leaf.toSorted()).toEqual(kept.toSorted());
  });
});
