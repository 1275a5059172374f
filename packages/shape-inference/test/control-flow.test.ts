import { evaluateExtent, ModelError } from "@kernelpick/shape-inference";
import { describe, expect, test } from "vitest";
import { float, graph, infer, integer, integers, node, shapeOf, truth } from "./graphs.js";

const unknown = expect.stringMatching(/^unknown_\d+$/);
const flag = { dtype: "BOOL", shape: [] };

/** A subgraph from text such as `"a b -> c"`. */
function body(signature, nodes) {
  const [inputs, outputs] = signature.split("->").map((part) => part.match(/\w+/g) ?? []);
  return { graph: graph(Object.fromEntries(inputs.map((name) => [name, {}])), nodes, outputs) };
}

describe("If", () => {
  const doubling = node("y = If c", {
    then_branch: body("-> t", [node("t = Concat x x", { axis: 0 })]),
    else_branch: body("-> e", ["e = Relu x"]),
  });

  test("takes the branch that a known condition picks", () => {
    expect(shapeOf(infer({ c: truth(true), x: float("n", 3) }, [doubling]), "y")).toEqual([
      "2 * n",
      3,
    ]);
  });

  test("keeps what both branches agree on", () => {
    expect(shapeOf(infer({ c: flag, x: float("n", 3) }, [doubling]), "y")).toEqual([unknown, 3]);
  });

  test("follows a condition on symbols", () => {
    const tensors = { x: float("n"), five: integer(5) };
    const { shape } = infer(tensors, ["n = Size x", "c = Less n five", doubling]).tensors.get("y");
    expect([4, 5].map((n) => evaluateExtent(shape[0], { n }))).toEqual([8, 5]);
  });

  test("passes over a branch that cannot run", () => {
    const squeezing = node("y = If c", {
      then_branch: body("-> t", ["t = Squeeze x axes"]),
      else_branch: body("-> x", []),
    });
    const found = infer({ c: flag, x: float(4, 3), axes: integers(0) }, [squeezing]);
    expect(shapeOf(found, "y")).toEqual([4, 3]);
  });
});

describe("Loop", () => {
  const growing = (inputs) =>
    node(`y all = Loop ${inputs} x`, {
      body: body("i go state -> go next each", [
        node("next = Concat state x", { axis: 0 }),
        "each = MatMul x w",
      ]),
    });
  const tensors = { x: float(1, 3), w: float(3, 7) };

  test("of a few turns is exact, though its state grows", () => {
    const found = infer({ ...tensors, turns: integer(4) }, [growing("turns _")]);
    expect([shapeOf(found, "y"), shapeOf(found, "all")]).toEqual([
      [5, 3],
      [4, 1, 7],
    ]);
  });

  test("of many turns keeps what does not change, and counts its body's runs", () => {
    const found = infer({ ...tensors, list: float("n") }, [
      "turns = Size list",
      growing("turns _"),
    ]);
    expect(shapeOf(found, "y")).toEqual([unknown, 3]);
    expect(shapeOf(found, "all")).toEqual(["n", 1, 7]);
    const products = found.nodes.filter(({ operator }) => operator === "MatMul");
    expect(products.map(({ runs }) => `${runs}`)).toEqual(["n"]);
  });

  test("that may stop early has an unknown length", () => {
    const found = infer({ ...tensors, turns: integer(4), c: flag }, [growing("turns c")]);
    expect(shapeOf(found, "all")).toEqual([unknown, 1, 7]);
  });

  test("of no turns returns its state", () => {
    const found = infer({ ...tensors, turns: integer(0) }, [growing("turns _")]);
    expect([shapeOf(found, "y"), shapeOf(found, "all")[0]]).toEqual([[1, 3], 0]);
  });

  test("does not take a carried value for a constant", () => {
    const counting = node("y = Loop turns _ start", {
      body: body("i go count -> go next", ["next = Add count start"]),
    });
    const run = (turns) =>
      shapeOf(
        infer({ turns: integer(turns), start: integers(1) }, [counting, "z = ConstantOfShape y"]),
        "z",
      );
    expect([run(3), run(100_000)]).toEqual([[4], [unknown]]);
  });

  test("with a large body is summarised, not refused", () => {
    const chain = Array.from({ length: 3000 }, (_, at) => `s${at + 1} = Identity s${at}`);
    const long = node("y = Loop turns c x", { body: body("i go s0 -> go s3000", chain) });
    const found = infer({ ...tensors, turns: integer(200), c: truth(true) }, [long]);
    expect(shapeOf(found, "y")).toEqual([1, 3]);
  });

  test("fills a sequence", () => {
    const filling = node("list = Loop turns _ empty", {
      body: body("i go items -> go more", ["more = SequenceInsert items x"]),
    });
    const stack = node("y = ConcatFromSequence list", { axis: 0, new_axis: 1 });
    const run = (turns) =>
      shapeOf(infer({ ...tensors, turns }, ["empty = SequenceEmpty", filling, stack]), "y");
    expect(run(integer(6))).toEqual([6, 1, 3]);
    expect(run({ dtype: "INT64", shape: [] })).toEqual([unknown, 1, 3]);
  });
});

test("Scan moves the scanned axis", () => {
  const scan = node("last all = Scan start x", {
    num_scan_inputs: 1,
    scan_input_axes: [1],
    scan_output_axes: [-1],
    body: body("state item -> next next", ["next = Add state item"]),
  });
  expect(shapeOf(infer({ start: float(2, 4), x: float(2, "t", 4) }, [scan]), "all")).toEqual([
    2,
    4,
    "t",
  ]);
});

test("a sequence keeps each item's shape", () => {
  const found = infer({ x: float(7, "n"), three: integer(3), last: integer(-1) }, [
    "parts = SplitToSequence x three",
    node("turned = SequenceMap parts", { body: body("item -> t", ["t = Transpose item"]) }),
    "y = SequenceAt turned last",
    "fewer = SequenceErase turned",
    node("z = ConcatFromSequence fewer", { axis: 1 }),
  ]);
  expect([shapeOf(found, "y"), shapeOf(found, "z")]).toEqual([
    ["n", 1],
    ["n", 6],
  ]);
});

describe("a local function", () => {
  const local = (operator, signature, nodes, more) => ({
    operator,
    body: body(signature, nodes).graph,
    ...more,
  });

  test("gets its caller's attributes, its own defaults and optional inputs", () => {
    const reduce = node("b = ReduceSum a axes", { keepdims: { reference: "keep" } });
    const functions = [local("my.Sum", "a axes -> b", [reduce], { defaults: { keep: 0 } })];
    const calls = ["y = my.Sum x first", node("z = my.Sum x", { keep: 1 })];
    const found = infer({ x: float(2, 3), first: integers(0) }, calls, { functions });
    expect([shapeOf(found, "y"), shapeOf(found, "z")]).toEqual([[3], [1, 1]]);
  });

  test("may not call itself for ever", () => {
    const functions = [local("my.Again", "a -> b", ["b = my.Again a"])];
    expect(() => infer({ x: float(1) }, ["y = my.Again x"], { functions })).toThrow("nest deeper");
  });

  test("may not expand without bound", () => {
    const constants = new Map(Array.from({ length: 1000 }, (_, index) => [`c${index}`, {}]));
    const functions = Array.from({ length: 40 }, (_, level) => {
      const made = local(`f${level}`, "a -> c", [`b = f${level + 1} a`, `c = f${level + 1} b`]);
      return { ...made, body: { ...made.body, constants } };
    });
    const run = () => infer({ x: float(1) }, ["y = f0 x"], { functions });
    expect(run).toThrow(ModelError);
    expect(run).toThrow("expand to over");
  });
});
