import {
  add,
  evaluateExtent,
  floorDivide,
  maximum,
  minimum,
  multiply,
  subtract,
  symbol,
  symbolsOf,
} from "@kernelpick/shape-inference";
import fc from "fast-check";
import { expect, test } from "vitest";
import { attempt } from "../src/errors.js";
import { choose, equal, less } from "../src/extent/comparison.js";
import { ceilDivide, modulo } from "../src/extent/division.js";
import { parseExtent } from "../src/extent/parse.js";

const operations = {
  add: [add, (a, b) => a + b],
  subtract: [subtract, (a, b) => a - b],
  multiply: [multiply, (a, b) => a * b],
  floorDivide: [floorDivide, (a, b) => Math.floor(a / b)],
  ceilDivide: [ceilDivide, (a, b) => Math.ceil(a / b)],
  modulo: [modulo, (a, b) => a - b * Math.floor(a / b)],
  minimum: [minimum, Math.min],
  maximum: [maximum, Math.max],
  less: [less, (a, b) => Number(a < b)],
  equal: [equal, (a, b) => Number(a === b)],
  choose: [(a, b) => choose(less(a, b), b, 3), (a, b) => (a < b ? b : 3)],
};

const { tree: trees } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constantFrom("a", "b"), fc.integer({ min: -4, max: 9 })),
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom(...Object.keys(operations)), tie("tree"), tie("tree")),
    },
  ),
}));

const build = (tree) => {
  if (Array.isArray(tree)) return operations[tree[0]][0](build(tree[1]), build(tree[2]));
  return typeof tree === "string" ? symbol(tree) : tree;
};

/** Plain arithmetic; NaN once anything is divided by zero. */
function compute(tree, symbols) {
  if (!Array.isArray(tree)) return symbols[tree] ?? tree;
  const operands = [compute(tree[1], symbols), compute(tree[2], symbols)];
  const value = operations[tree[0]][1](...operands);
  return [...operands, value].every(Number.isFinite) ? value + 0 : Number.NaN;
}

test("simplifying never changes a value, and bounds hold", () => {
  let compared = 0;
  const sizes = fc.array(fc.record({ a: fc.nat(12), b: fc.nat(3) }), { minLength: 6 });
  fc.assert(
    fc.property(trees, sizes, (tree, bindings) => {
      const extent = attempt(() => build(tree));
      for (const symbols of bindings) {
        const expected = compute(tree, symbols);
        if (extent === undefined || Number.isNaN(expected)) continue;
        compared++;
        expect(evaluateExtent(extent, symbols), `${extent}`).toBe(expected);
        expect(expected).toBeGreaterThanOrEqual(extent.low ?? extent);
        expect(expected).toBeLessThanOrEqual(extent.high ?? extent);
      }
    }),
    { numRuns: 1500 },
  );
  expect(compared).toBeGreaterThan(5000);
});

test.each([
  ["5 + n", "n + 5"],
  ["(a + b) * (a - b)", "a * a - b * b"],
  ["(a * a - b * b) // (a + b)", "a - b"],
  ["768 * b * s // (12 * s)", "64 * b"],
  ["((h - 1) // 2 + 1 - 1) // 2 + 1", "floor((h + 3) / 4)"],
  ["(4 * n + 6) // 4", "n + 1"],
  ["min(n, n + 1, 512)", "min(n, 512)"],
  ["max(n - min(n, 3), 0)", "n - min(n, 3)"],
  ["min(n // 2, n)", "floor(n / 2)"],
  ["`past + 1` * 2", "2 * `past + 1`"],
  ["n - n", "0"],
])("%s is %s", (text, simplified) => {
  expect(`${parseExtent(text)}`).toBe(simplified);
});

test.each(["", "a +", "a / 2", "(a", "a b", "1.5", "a // 0", "(".repeat(5000)])(
  "expression %# is refused",
  (text) => {
    expect(() => parseExtent(text)).toThrow(expect.objectContaining({ badInput: true }));
  },
);

test("an extent has no value until all its symbols are bound", () => {
  const extent = parseExtent("min(a, b) + constructor");
  expect(symbolsOf(extent).sort()).toEqual(["a", "b", "constructor"]);
  expect(evaluateExtent(extent, { a: 1, b: 2 })).toBeUndefined();
  expect(evaluateExtent(extent, { a: 1, b: 2, constructor: 4 })).toBe(5);
  expect(JSON.stringify([2, parseExtent("seq + 1")])).toBe('[2,"seq + 1"]');
});
