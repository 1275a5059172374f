import { always, equal } from "@kernelpick/predicates";
import { createSelector, exportSelector, select, selectGuarded } from "@kernelpick/selector";
import { expect, test } from "vitest";

const kernels = [
  { name: "ranked", predicate: always },
  { name: "plain", predicate: always },
  { name: "quick", predicate: always },
  { name: "special", predicate: equal("n", 8) },
];
const estimates = { ranked: 12, plain: 10, quick: 11, special: 1 };
const guard = { untuned: () => kernels[1], estimateMicros: ({ name }) => estimates[name] };

function selectorWith(leaves: number[][][]) {
  const corrections = { splits: [{ feature: 0, threshold: 100, atMost: -1, above: -2 }], leaves };
  const library = { kind: "tree", features: ["n"], splits: [], leaves: [[0]], corrections };
  return createSelector({ kernels, leeways: { sum: 0.98 }, library });
}
// biome-ignore format: a region on each line
const selector = selectorWith([
  [[2, 0.8], [3, 1]],
  [[2, 0.8], [1, 0.85]],
]);

test.each([
  ["the least corrected estimate wins", 8, [], "special"],
  ["a kernel that does not apply is passed over", 9, [], "quick"],
  ["so is one that the caller cannot run", 8, ["special"], "quick"],
  ["the untuned choice's estimate is corrected too", 101, [], "plain"],
  ["with nothing else left, the tree's answer stands", 101, ["plain"], "ranked"],
])("%s", (_, n, refused, expected) => {
  const options = { device: { name: "any" }, accept: ({ name }) => !refused.includes(name) };
  expect(selectGuarded(selector, { op: "sum", n }, guard, options).kernel.name).toBe(expected);
});

test("corrections overrule a leaf that answers with the vendor's library", () => {
  const theirs = { ...selector, kernels: kernels.with(0, { ...kernels[0], vendor: true }) };
  const { kernel } = selectGuarded(theirs, { op: "sum", n: 9 }, guard, { device: { name: "any" } });
  expect(kernel.name).toBe("quick");
});

test("without estimates the tree answers, and an export holds no other kernel", () => {
  expect(select(selector, { op: "sum", n: 8 }).kernel.name).toBe("ranked");
  expect(exportSelector(selector, "python")).not.toMatch(/quick|special/);
});

test("corrections that name no kernel, or lack a region, are refused", () => {
  expect(() => selectorWith([[[4, 1]], []])).toThrow(/^library: /);
  expect(() => selectorWith([[]])).toThrow(/^library: /);
});
