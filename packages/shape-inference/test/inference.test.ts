import { inferShapes, modelSymbols, multiply } from "@kernelpick/shape-inference";
import { describe, expect, test } from "vitest";
import { float, graph, infer, shapeOf } from "./graphs.js";

describe("an unknown operator", () => {
  const model = {
    graph: {
      ...graph({ x: float("n", 4) }, ["a = my.Magic x", "b = Relu a", "c = Relu x"]),
      declared: [
        { name: "a", ...float("n", 9) },
        { name: "c", ...float(1, 1) },
      ],
    },
  };

  test("is named, and other branches finish", () => {
    const found = inferShapes(model, { ignoreDeclared: true });
    expect(found.warnings).toEqual(["operator my.Magic is unknown"]);
    expect([shapeOf(found, "b"), shapeOf(found, "c")]).toEqual([undefined, ["n", 4]]);
  });

  test("alone has its declared shape believed", () => {
    const found = inferShapes(model, { dims: { n: 2 } });
    expect([...shapeOf(found, "b"), ...shapeOf(found, "c")]).toEqual([2, 9, 2, 4]);
  });

  test("can be given a rule, as a known one can be given another", () => {
    const doubling = { shapes: (node) => [node.shape(0).map((extent) => multiply(extent, 2))] };
    const found = inferShapes(model, { rules: { "my.Magic": doubling, Relu: doubling } });
    expect(found.tensors.get("b").dtype).toBe("FLOAT");
    expect(shapeOf(found, "b")).toEqual(["4 * n", 16]);
    expect(shapeOf(inferShapes(model), "c")).toEqual(["n", 4]);
  });
});

describe("symbols", () => {
  const tensors = { x: float("past", "seq", "total", "past + 1"), "in:0": float(null) };
  const bound = (dims) => shapeOf(infer(tensors, [], { dims }), "x");

  test("include the extents that have no name", () => {
    expect(modelSymbols({ graph: graph(tensors, []) }).at(-1)).toBe("in_0_dim0");
  });

  test("can be tied to one another", () => {
    expect(bound({ total: "past + seq", seq: 1 })).toEqual(["past", 1, "past + 1", "`past + 1`"]);
  });

  test("named by an expression follow it, unless they are bound themselves", () => {
    expect(bound({ past: 4 })[3]).toBe(5);
    expect(bound({ past: 4, "past + 1": 9 })[3]).toBe(9);
  });

  test.each([
    [{ sqe: 1 }, `"sqe" is not a symbol; the model's symbols are past, seq, total`],
    [{ total: "past + sqe" }, '"sqe" is not a symbol'],
    [{ total: "seq", seq: "total" }, "circle: total → seq → total"],
    [{ seq: -1 }, "not -1"],
    [{ seq: 1.5 }, "not 1.5"],
    [{ seq: 2 ** 31 }, "from 0 to 2147483647"],
    [{ seq: 1, total: "seq - 2" }, "total must be a whole number"],
  ])("are checked (%#)", (dims, message) => {
    expect(() => bound(dims)).toThrow(message);
  });

  test("that are fresh never take one of the model's names", () => {
    const found = infer({ x: float("unknown_1") }, ["y = NonZero x"]);
    expect(shapeOf(found, "y")).toEqual([1, "unknown_2"]);
    expect([...found.freshSymbols]).toEqual([["unknown_2", "y"]]);
  });
});

describe("values for inputs", () => {
  const run = (shape, values) =>
    infer({ sizes: { dtype: "INT64", shape } }, ["y = ConstantOfShape sizes"], { values });

  test("make them constants", () => {
    expect(shapeOf(run(["rank"], { sizes: [2, 3] }), "y")).toEqual([2, 3]);
  });

  test.each([
    [{ sizes: [1, 2, 3] }, "has shape [2], but 3 values"],
    [{ sizes: [1, 2.5] }, "cannot hold 2.5"],
    [{ sizes: [1, "two"] }, "cannot hold two"],
    [{ size: [1, 2] }, '"size" is not an input; the inputs are sizes'],
  ])("are checked (%#)", (values, message) => {
    expect(() => run([2], values)).toThrow(message);
  });
});

describe("a graph", () => {
  test("of 100,000 nodes in a chain is inferred, in either order", () => {
    const nodes = Array.from({ length: 100_000 }, (_, index) => `x${index + 1} = Relu x${index}`);
    for (const order of [nodes, nodes.toReversed()]) {
      expect(shapeOf(infer({ x0: float("n") }, order), "x100000")).toEqual(["n"]);
    }
  });

  test.each([
    [["a = Relu b", "b = Relu a"], "depends on itself"],
    [["a = Relu x", "a = Relu x"], '"a" is made more than once'],
    [["a = Relu nothing"], '"nothing" is used, but'],
  ])("is refused if malformed (%#)", (nodes, message) => {
    expect(() => infer({ x: float(1) }, nodes)).toThrow(message);
  });

  test("whose expressions would grow without bound has them left unknown", () => {
    const squares = Array.from({ length: 60 }, (_, at) => `v${at + 1} = Mul v${at} v${at}`);
    const nodes = ["v0 = Shape x", ...squares, "y = ConstantOfShape v60"];
    expect(shapeOf(infer({ x: float("n") }, nodes), "y")).toEqual(["unknown_1"]);
  });
});
