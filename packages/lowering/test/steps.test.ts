import { fieldsOf, lower, stepSymbols } from "@kernelpick/lowering";
import { expect, test } from "vitest";
import { float, integers, model, node, number, operationsOf, stepsOf, weight } from "./graphs.js";

test("shape arithmetic and views take no step of their own", () => {
  const graph = model([float("x", "n", 6, 4)], { last: integers(-1), w: weight(6, 5) }, [
    node("first = Shape x", { end: 1 }),
    node("size = Concat first last", { axis: 0 }),
    "flat = Reshape x size",
    "whole = Shape x",
    "back = Reshape flat whole",
    node("turned = Transpose back", { perm: [0, 2, 1] }),
    "y = MatMul turned live",
  ]);
  graph.graph.inputs.push(float("live", "n", 6, 5));
  const [step, ...others] = stepsOf(graph);
  expect(others).toEqual([]);
  expect(fieldsOf(step, { n: 3 })).toMatchObject({
    m: 5,
    n: 4,
    k: 6,
    batch: 3,
    transB: "T",
    ldb: 4,
    strideB: 24,
  });
  expect(stepSymbols(step)).toEqual(["n"]);
});

test("a chain of formulas is one step, and one that two kernels need is computed once", () => {
  const chain = ["e = Exp x", "s = Add e b", "t = Mul s s"];
  const constants = { b: weight(4) };
  expect(
    stepsOf(model([float("x", "n", 4)], constants, chain, ["t"])).map(
      ({ fields }) => fields.formula,
    ),
  ).toEqual(["mul(add(exp(a);b);add(exp(a);b))"]);
  const twice = model(
    [float("x", "n", 4)],
    constants,
    [...chain, "y = Softmax t", "z = LogSoftmax t"],
    ["y", "z"],
  );
  expect(operationsOf(twice)).toEqual(["elementwise", "softmax", "softmax"]);
});

const gelu = [
  "p = MatMul x w",
  "s = Add p b",
  "d = Div s root",
  "e = Erf d",
  "g = Add e one",
  "m = Mul s g",
  "y = Mul m half",
];
const dense = (root) =>
  model(
    [float("x", "n", 4)],
    { w: weight(4, 8), b: weight(8), root: number(root), one: number(1), half: number(0.5) },
    gelu,
  );

test("a bias and a spelt-out GELU join their product, if the target has that kernel", () => {
  expect(stepsOf(dense(Math.SQRT2))).toMatchObject([
    { op: "gemm", fields: { bias: true, activation: "gelu" } },
  ]);
  expect(operationsOf(dense(1.4))).toEqual(["gemm", "elementwise"]);
  expect(stepsOf(dense(Math.SQRT2), { runs: (_, { activation }) => !activation })).toMatchObject([
    { op: "gemm", fields: { bias: true } },
    { op: "elementwise", fields: { formula: "gelu(a)" } },
  ]);
});

test("work on weights has a key and no symbol, so it is done once", () => {
  const graph = model([float("x", "n", 4)], { q: weight(4, 8), k: weight(4, 8) }, [
    "a = MatMul x q",
    "b = MatMul x k",
    "y = Mul a b",
  ]);
  const { steps } = lower(graph).first.plan;
  const isKeyed = ({ operands }) => Object.values(operands).every(({ storage }) => storage.key);
  expect(steps.map((step) => [step.op, isKeyed(step), stepSymbols(step).length])).toEqual([
    ["elementwise", true, 0],
    ["elementwise", true, 0],
    ["gemm", false, 1],
    ["elementwise", false, 1],
  ]);
  expect(steps[2].fields.m).toBe(16);
});

test("a network stays channels-last between its ends", () => {
  const graph = model(
    [float("x", 1, 8, "h", "w")],
    { a: weight(8, 8, 1, 1), b: weight(8, 16, 1, 1) },
    [
      "c = Conv x a",
      "t = Tanh c",
      node("p = MaxPool t", { kernel_shape: [1, 1] }),
      node("j = Concat p t", { axis: 1 }),
      "y = Conv j b",
    ],
  );
  const transposes = stepsOf(graph).map(
    ({ op, fields }) => op === "elementwise" && fields.a0 !== 1,
  );
  expect(transposes).toEqual([true, false, false, false, false, false, false, true]);
});

test("a cache shares one storage with its past, and only its new positions are written", () => {
  const graph = model([float("past", 1, 2, "p", 4), float("x", 1, 2, "s", 4)], {}, [
    node("y = Concat past x", { axis: 2 }),
  ]);
  const { caches, steps } = lower(graph).first.plan;
  expect(caches).toMatchObject([{ past: { name: "past" }, present: { name: "y" }, axis: 2 }]);
  expect(caches[0].past.storage).toBe(caches[0].present.storage);
  expect(
    steps.map((step) => fieldsOf(step, { p: 5, s: 1, [caches[0].capacity]: 16 })),
  ).toMatchObject([{ n0: 4, n1: 2, y1: 64, yOffset: 20 }]);
});

test("no operand holds more of a weight than the target allows", () => {
  const graph = model([{ name: "ids", dtype: "INT64", shape: ["n"] }], { table: weight(100, 8) }, [
    "rows = Gather table ids",
    "tied = Transpose table",
    "y = MatMul rows tied",
  ]);
  const { steps } = lower(graph, { maxOperandBytes: 1024 }).first.plan;
  const weights = new Set(
    steps.flatMap(({ operands }) => Object.values(operands).map(({ storage }) => storage)),
  );
  expect([...weights].filter(({ key }) => key).map(({ length }) => length)).toEqual([
    256, 256, 256, 32,
  ]);
});

test("a target without 16-bit products computes in f32 between the ends", () => {
  const half = { dtype: "FLOAT16", shape: [4, 4] };
  const graph = model([{ ...half, name: "x" }], { w: half }, ["p = MatMul x w", "y = Softmax p"]);
  const types = (target) => stepsOf(graph, target).map(({ fields }) => fields.type ?? fields.yType);
  expect(types({})).toEqual(["f16", "f16"]);
  expect(types({ runs: (_, { type }) => type !== "f16" })).toEqual(["f32", "f32", "f32", "f16"]);
});

const gatedPair = (sums, outputs = ["y"]) =>
  model(
    [float("x", "n", 4)],
    { G: weight(4, 6), U: weight(4, 6), W: weight(4, 12) },
    [...sums, "s = Sigmoid g", "a = Mul g s", "y = Mul a u"],
    outputs,
  );
const twoProducts = ["g = MatMul x G", "u = MatMul x U"];

test.for([
  { form: "two products", sums: twoProducts },
  { form: "a product's halves", sums: ["w = MatMul x W", node("g u = Split w", { axis: -1 })] },
])("a gated pair of $form is one product", ({ sums }) => {
  expect(stepsOf(gatedPair(sums))).toMatchObject([
    { op: "gemm", fields: { m: 12, activation: "swiglu" } },
  ]);
});

test("a pair is not gated if its sums have another use, or the target has no such kernel", () => {
  const activations = (...given) => stepsOf(...given).map(({ fields }) => fields.activation);
  expect(activations(gatedPair(twoProducts, ["y", "u"]))).not.toContain("swiglu");
  const halves = ["w = MatMul x W", node("g v = Split w", { axis: -1 }), "u = MatMul x U"];
  expect(activations(gatedPair(halves, ["y", "v"]))).not.toContain("swiglu");
  const target = { runs: (_, { activation }) => !activation };
  expect(operationsOf(gatedPair(twoProducts), target)).toEqual(["gemm", "elementwise"]);
});
