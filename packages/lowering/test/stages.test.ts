import { fieldsOf, lower, rehearse, UnsupportedError } from "@kernelpick/lowering";
import { expect, test } from "vitest";
import { describing, float, integers, model, node, weight } from "./graphs.js";

const branch = (...nodes) => ({
  graph: { inputs: [], nodes: nodes.map((text) => node(text)), outputs: ["out"] },
});
const choice = (whenTrue, whenFalse) =>
  model([float("x", "n", 4), { name: "flag", dtype: "BOOL", shape: [] }], { w: weight(4, 4) }, [
    node("y = If flag", { then_branch: branch(whenTrue), else_branch: branch(whenFalse) }),
  ]);
const flag = (value) =>
  new Map([["flag", { type: "bool", dims: [], bytes: Uint8Array.of(value) }]]);

test("one plan serves all sizes that meet its assumptions, and others get their own", () => {
  const { first } = lower(model([float("a", "m"), float("b", "n")], {}, ["y = Add a b"]));
  const fit = (a, b) => first.fit(describing({ a: [a], b: [b] }), {});
  expect([fit(3, 3), fit(0, 0), fit(9, 9)]).toEqual([first, first, first]);
  expect(fit(3, 1)).not.toBe(first);
  expect(fit(3, 1)).toBe(fit(3, 1));
  expect(fit(3, 1).plan.steps[0].fields).toMatchObject({ n0: 3, a0: 1, b0: 0 });
  expect(() => fit(3, 2)).toThrow("extents 3 and 2 do not broadcast");
});

test("a branch on an input is chosen before anything runs, and lowered once", () => {
  const { first } = lower(choice("out = MatMul x w", "out = Neg x"));
  expect([first.plan.steps, first.needs]).toEqual([[], ["flag"]]);
  const taken = [1, 0, 1].map((value) => first.next(flag(value), {}));
  expect(taken.map(({ plan, isLast }) => [plan.steps[0].op, isLast])).toEqual([
    ["gemm", true],
    ["elementwise", true],
    ["gemm", true],
  ]);
  expect(taken[2]).toBe(taken[0]);
});

test("plans of one model give a weight the same key", () => {
  const { first } = lower(choice("out = MatMul x w", "out = Gemm x w"));
  const [a, b] = [1, 0].map(
    (value) => first.next(flag(value), {}).plan.steps[0].operands.a.storage.key,
  );
  expect(a).toBeDefined();
  expect(b).toBe(a);
});

test("what does not wait for the host is done in the first stage", () => {
  const nodes = ["at = NonZero x", "picked = Gather x at", "y = Exp picked", "z = Softmax x"];
  const program = lower(model([float("x", "n")], {}, nodes, ["y", "z"]));
  const { plan, host, successor } = program.first;
  expect([plan.steps[0].op, host[0].operator, successor.plan.steps[0].fields.formula]).toEqual([
    "softmax",
    "NonZero",
    "exp(a[b])",
  ]);
  expect(rehearse(program, { n: 5 })).toMatchObject({ stages: [program.first], isWhole: false });
});

const x = [float("x", 1, 2, 4, 4)];

test.each([
  [model(x, {}, ["y = Acos x"]), "Acos", "the operator Acos is not supported"],
  [
    choice("out = Neg x", "out = com.example.Magic x"),
    "com.example.Magic",
    "the operator com.example.Magic",
  ],
  [model(x, {}, [node("y = Relu x", { leak: 1 })]), "Relu", "the attribute leak of Relu"],
  [model(x, {}, [node("y = Gelu x", { approximate: "fast" })]), "Gelu", 'approximate="fast"'],
  [model(x, {}, [node("y = LpNormalization x", { p: 3 })]), "LpNormalization", "p=3"],
  [model(x, {}, [node("y = Cast x", { to: 11 })]), undefined, "the type DOUBLE"],
  [{ ...model(x, {}, ["y = Relu x"]), opsets: { "": 6 } }, undefined, "opset 6"],
])("refusal %# names its cause", (graph, operator, message) => {
  expect(() => lower(graph)).toThrow(UnsupportedError);
  expect(() => lower(graph)).toThrow(
    expect.objectContaining({ operator, message: expect.stringContaining(message) }),
  );
});

test("a constant that a device's integers cannot hold is refused, unless no kernel reads it", () => {
  const ids = [{ name: "x", dtype: "INT64", shape: ["n"] }];
  const constants = { zero: integers(0), huge: integers(2 ** 40) };
  const target = { lacksInt64: true };
  expect(() => lower(model(ids, constants, ["y = Min x huge"]), target)).toThrow(
    '"huge" holds 1099511627776',
  );
  expect(lower(model(ids, constants, ["y = Slice x zero huge"]), target).first.isLast).toBe(true);
  const boxes = [float("boxes", 1, "n", 4), float("scores", 1, 1, "n")];
  const suppression = model(boxes, constants, ["y = NonMaxSuppression boxes scores huge"]);
  expect(lower(suppression, target).first.host.length).toBe(1);
});

test("a size that is read from data is a symbol, so the rest is lowered once", () => {
  const size = { name: "size", dtype: "INT64", shape: [2] };
  const { first } = lower(
    model([float("x", 1, 1), size], {}, ["e = Expand x size", "y = Softmax e"]),
  );
  const after = (...values) => {
    const sizes = {};
    const bytes = new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
    const stage = first.next(new Map([["size", { type: "i64", dims: [2], bytes }]]), sizes);
    return { stage, fields: fieldsOf(stage.plan.steps.at(-1), sizes) };
  };
  expect(after(7, 9).stage).toBe(after(3, 5).stage);
  expect([after(7, 9).fields, after(1, 4).fields]).toMatchObject([
    { rows: 7, n: 9 },
    { rows: 1, n: 4 },
  ]);
});
