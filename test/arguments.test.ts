// What JavaScript callers pass by mistake is refused or understood, but never misread.
import { readFileSync } from "node:fs";
import { createStrategy, tune } from "@kernelpick/autotune";
import { formatTree, no, rank, trainTree, verdict, yes } from "@kernelpick/decision-tree";
import { planFft, rankPlans } from "@kernelpick/fft-planner";
import { NearestCache, problemDistance } from "@kernelpick/kernel-cache-nearest";
import { decodeAs, encodeAs, refusalOf, roundTo } from "@kernelpick/kernels";
import * as predicates from "@kernelpick/predicates";
import { formatProblem, gemm, problemFlops } from "@kernelpick/problem-key";
import { inferShapes } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { readWorkload } from "@kernelpick/workloads";
import { expect, test } from "vitest";

const { and, buildSpace, describePredicate, equal, holds, inRange, not, oneOf, or, satisfies } =
  predicates;
const bytes = new Uint8Array(
  readFileSync(new URL("../examples/gpt2-kv-topk.onnx", import.meta.url)),
);
const graph = {
  inputs: [
    { name: "x", dtype: "FLOAT", shape: [1, "n"] },
    { name: "flag", dtype: "BOOL", shape: [1] },
  ],
  nodes: [{ operator: "Transpose", inputs: ["x"], outputs: ["y"] }],
  outputs: ["y"],
};
const tree = {
  splits: [{ feature: 0, threshold: Math.fround(0.1), atMost: -1, above: -2 }],
  leaves: [
    [0, 1],
    [1, 0],
  ],
};

test.each([
  [() => planFft([64, 64, 64]), "a transform is a length, or an object"],
  [() => planFft("64"), "a transform is a length"],
  [() => planFft(new Float32Array(8)), "a transform is a length"],
  [() => planFft({ length: 8, real: "false" }), "real must be true or false"],
  [() => rankPlans(64, {}), "a target needs"],
  [() => trainTree([{ key: ["a"], costs: [1, 2] }]), "key must be a list of numbers"],
  [() => trainTree([{ key: { a: 1 }, costs: [1, 2] }]), "key must be a list of numbers"],
  [() => trainTree([{ key: [1], costs: ["1", 2] }]), "costs must be a list of numbers"],
  [() => trainTree([{ key: [1], costs: [1, 2] }], { features: ["a", "b"] }), "1 different names"],
  [() => rank(tree, ["a"]), "no feature 0"],
  [() => rank(tree, [null]), "no feature 0"],
  [() => rank({ ...tree, featureNames: ["m"] }, { n: 1 }), 'no "m"'],
  [() => verdict(tree.splits, ["f16"]), "no feature 0"],
  [() => verdict(tree.splits, [""]), "no feature 0"],
  [() => encodeAs("f16", new ArrayBuffer(8)), "an array of numbers"],
  [() => encodeAs("f32", 3), "an array of numbers"],
  [() => encodeAs("f16", "12"), "an array of numbers"],
  [() => decodeAs("f32", new ArrayBuffer(8)), "a typed array"],
  [() => roundTo("float16", 1.1), "float16 is no type"],
  [() => refusalOf("gemm:m=8,n=8,k=8"), "is no problem"],
  [() => holds("m > 1", { m: 2 }), "no predicate"],
  [() => holds(and([equal("m", 1)]), { m: 1 }), "no predicate"],
  [() => inRange("m", [1, 5]), "{ min, max }"],
  [() => oneOf("type", "f16"), "a list"],
  [() => buildSpace({ parameters: { a: [1] }, restrictions: ["a > 1"] }), "call them constraints"],
  [() => formatProblem("gemm:m=8"), "is no problem"],
  [() => new NearestCache(problemDistance).add("gemm:m=8,n=8,k=8", 1), "is no problem"],
  [() => decodeModel("model.onnx"), "takes a file's bytes"],
  [() => inferShapes(bytes), "takes a model"],
  [() => inferShapes({ graph }, { dims: new Map([["n", 1]]) }), "not a Map"],
  [() => inferShapes({ graph }, { n: 1 }), "a symbol, not an option"],
  [() => inferShapes({ graph }, { inputShapes: { z: [1] } }), '"z" is not an input'],
  [() => inferShapes({ graph }, { inputShapes: { x: [-1, 2] } }), "whole numbers and symbols"],
])("%s is refused", (call, message) => {
  expect(call).toThrow(message);
});

test.each([
  [{ budgetSeconds: "60s" }, "budgetSeconds must be a number"],
  [{ budgetSeconds: undefined }, "budgetSeconds must be a number"],
  [{ deterministic: "false" }, "deterministic must be true or false"],
  [{ between: "false" }, "between must be true or false"],
  [{ cache: true }, '"cold" or "warm"'],
])("tuning with %j is refused", async (mistake, message) => {
  const runners = [{ device: {}, ceilings: async () => ({}) }];
  await expect(tune({ problems: [], runners, budgetSeconds: 1, ...mistake })).rejects.toThrow(
    message,
  );
});

test("a search takes times given as text for the numbers that they spell", () => {
  const values = [1, 2, 3, 4, 5, 6, 7, 8];
  const space = buildSpace({ parameters: { a: values, b: values } });
  const path = (spell) => {
    const strategy = createStrategy("descent", space, { seed: 1 });
    return Array.from({ length: 30 }, () => {
      const [point] = strategy.ask(1);
      strategy.tell(point, spell(3 * point.a * point.b));
      return point;
    });
  };
  expect(path(String)).toEqual(path(Number));
});

test("other forms of the right thing are understood", async () => {
  expect([rank(tree, ["0"]), rank(tree, [true])]).toEqual(tree.leaves);
  const { nodes } = decodeModel(bytes).graph;
  for (const file of [bytes.buffer, new DataView(bytes.buffer)])
    expect(decodeModel(file).graph.nodes).toHaveLength(nodes.length);
  const { tensors } = inferShapes({ graph }, { dims: { n: 3n }, values: { flag: [true] } });
  expect([tensors.get("y").shape, tensors.get("flag").values]).toEqual([[3, 1], [1]]);
  expect(problemFlops({ op: "gemm", m: 2, n: 3, k: 4 })).toBe(48);
  const text = "m,n,k\n1,2,3";
  for (const content of [text, new TextEncoder().encode(text).buffer])
    expect((await readWorkload([{ name: "file", content }])).entries).toHaveLength(1);
});

test.each([
  [not(equal("absent", 1)), true],
  [not(oneOf("absent", [1, 2])), true],
  [or(equal("absent", 1), equal("m", 8)), true],
  [not(and(equal("m", 8), inRange("absent", { min: 1, max: 4 }))), true],
  [not(satisfies("absent != 1")), false],
])("%j holds as its expression does where a field is missing", (predicate, expected) => {
  expect(holds(predicate, { m: 8 })).toBe(expected);
  expect(holds(satisfies(describePredicate(predicate)), { m: 8 })).toBe(expected);
});

test("an input's fixed shape can be replaced", () => {
  const { tensors } = inferShapes(
    { graph },
    { inputShapes: { x: ["batch", 7] }, dims: { batch: 4 } },
  );
  expect(tensors.get("y").shape).toEqual([7, 4]);
});

test("a tree is printed, and asked by its features' names", () => {
  const named = { ...tree, featureNames: ["length"] };
  expect(rank(named, { length: 5 })).toEqual([1, 0]);
  expect(formatTree(named, { choices: ["a", "b"] })).toBe(
    "if length <= 0.1:\n  a, b\nelse:\n  b, a",
  );
  expect(formatTree([{ feature: 1, threshold: 64, atMost: yes, above: no }])).toBe(
    "if feature 1 <= 64:\n  yes\nelse:\n  no",
  );
});

test("a cache is listed, saved and pruned, and earlier queries are not disturbed", () => {
  const key = (m) => gemm({ m, n: 8, k: 8 });
  const cache = new NearestCache(
    problemDistance,
    [8, 16, 64].map((m) => ({ key: key(m), value: m })),
  );
  const saved = JSON.stringify(cache);
  const earlier = cache.query(key(8));
  expect([cache.delete(key(8)), cache.delete(key(9)), cache.size]).toEqual([1, 0, 2]);
  expect(cache.query(key(8)).nearest().value).toBe(16);
  expect([...earlier].map(({ value }) => value)).toEqual([8, 16, 64]);
  expect(
    [...new NearestCache(problemDistance, JSON.parse(saved))].map(({ value }) => value),
  ).toEqual([8, 16, 64]);
});
