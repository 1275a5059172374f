import { describe, expect, test } from "vitest";
import { Booster } from "../src/learn/booster.js";
import { cascade } from "../src/learn/cascade.js";
import { cellBinCount } from "../src/learn/cells.js";
import { seededRandom } from "../src/learn/random.js";
import { blockSize, CellBlock, maxLeafCount } from "../src/learn/regression-tree.js";

const range = (length) => Array.from({ length }, (_, at) => at);
const leaf = (value) => ({ value, fork: undefined });
const fork = (column, bound, atMost, above) => ({
  value: 0,
  fork: { column, bound, atMost, above },
});

function walk({ value, fork }, columns, cell) {
  if (!fork) return value;
  return walk(columns[fork.column][cell] > fork.bound ? fork.above : fork.atMost, columns, cell);
}

const predict = (model, columns, cell) =>
  model.reduce((sum, tree) => sum + walk(tree, columns, cell), 0);

describe("a block of cells goes down a tree as each cell alone would", () => {
  const random = seededRandom(1);
  const below = (count) => Math.floor(random() * count);
  const binCounts = [1, 2, 5, cellBinCount];

  function randomTree(leafCount) {
    if (leafCount === 1) return leaf(random());
    const [column, low] = [below(binCounts.length), 1 + below(leafCount - 1)];
    return fork(column, below(binCounts[column]), randomTree(low), randomTree(leafCount - low));
  }

  const deepest = range(maxLeafCount - 1).reduceRight(
    (above, bound) => fork(3, bound, leaf(bound), above),
    leaf(-1),
  );

  test.each([1, 31, 32, 33, blockSize, 2 * blockSize + 5])("with %i cells", (length) => {
    const columns = binCounts.map((count) => Uint8Array.from({ length }, () => below(count)));
    const model = [leaf(2), deepest, ...range(8).map(() => randomTree(maxLeafCount))];
    const sums = new Float64Array(length);
    const block = new CellBlock(columns);
    for (let first = 0; first < length; first += blockSize) {
      block.moveTo(first);
      for (const tree of model) block.addPredictions(tree, sums);
    }
    expect([...sums]).toEqual(range(length).map((cell) => predict(model, columns, cell)));
  });
});

describe("boosting", () => {
  // Each of 240 situations has a size, from 0 to 11, and two choices.
  const cells = range(480);
  const sizes = Uint8Array.from(cells, (cell) => (cell >> 1) % 12);
  const columns = [sizes, Uint8Array.from(cells, (cell) => cell % 2)];
  const lead = (size) => (size >= 4 && size < 9 ? 0.5 : -0.25);
  const targets = Float64Array.from(cells, (cell) => cell - (cell % 2) * (1 - lead(sizes[cell])));
  const weights = new Float64Array(cells.length).fill(1);
  const starts = Int32Array.from(range(241), (situation) => 2 * situation);

  function learntLeads(share) {
    const model = new Booster({ columns, keyLength: 1, starts, targets, weights }, 1).boost(
      { situations: range(240), mayAsk: () => true, ...share },
      seededRandom(1),
    );
    return range(12).map(
      (size) => predict(model, columns, 2 * size + 1) - predict(model, columns, 2 * size),
    );
  }

  const near = (values) => values.map((value) => expect.closeTo(value, 2));

  test("learns how the choices differ, whatever the situations add to both", () => {
    expect(learntLeads({})).toEqual(near(range(12).map(lead)));
  });

  test("learns nothing from the situations that it was not given", () => {
    const situations = range(240).filter((situation) => situation % 12 < 4);
    expect(learntLeads({ situations })).toEqual(near(Array(12).fill(-0.25)));
  });

  test("asks nothing of a column that it may not", () => {
    expect(new Set(learntLeads({ mayAsk: (column) => column !== 0 })).size).toBe(1);
  });
});

describe("the cascade puts only the leading choices to the later trees", () => {
  const choices = range(40);
  const byChoice = choices.reduceRight((above, at) => fork(0, at, leaf(at), above), leaf(0));
  const model = [byChoice, leaf(0.5)];
  const refined = (batch) =>
    choices.filter(
      (cell) => cascade([model], { columns: [Uint8Array.from(choices)], ...batch })[0][cell] > cell,
    );

  test("a quarter of them, and at least five, in each situation", () => {
    expect(refined({ starts: Int32Array.of(0, 40) })).toEqual(range(10));
    expect(refined({ starts: Int32Array.of(0, 3, 32, 40) })).toEqual([
      ...range(3 + 8),
      ...range(5).map((at) => 32 + at),
    ]);
  });

  test("estimates count towards the lead", () => {
    const estimates = Float32Array.from(choices, (choice) => -2 * choice);
    expect(refined({ starts: Int32Array.of(0, 40), estimates })).toEqual(choices.slice(30));
  });
});
