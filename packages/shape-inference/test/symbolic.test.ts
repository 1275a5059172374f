import { evaluateExtent, ShapeError } from "@kernelpick/shape-inference";
import fc from "fast-check";
import { expect, test } from "vitest";
import { float, floats, infer, integer, integers, node, shapeOf } from "./graphs.js";

const small = (min, max) => fc.integer({ min, max });
const bound = fc.oneof(small(-6, 6), fc.constantFrom(2 ** 63, -(2 ** 63), "size", "negated"));

/** Each step turns a tensor `x` of rank 3 into `y`. `size` holds the symbol m, as a value. */
const steps = fc.oneof(
  fc.tuple(bound, bound, fc.constantFrom(1, 2, 3, -1, -2)).map(([from, to, step]) => {
    const name = (value, own) => (typeof value === "string" ? value : own);
    return {
      constants: { from: integers(Number(from)), to: integers(Number(to)), step: integers(step) },
      nodes: [node(`y = Slice x ${name(from, "from")} ${name(to, "to")} last step`)],
    };
  }),
  fc.tuple(small(1, 4), small(1, 3), small(0, 1), small(0, 1)).map(([size, stride, pad, mode]) => ({
    nodes: [
      node("y = MaxPool x", {
        kernel_shape: [size],
        strides: [stride],
        pads: [pad, pad],
        ceil_mode: mode,
      }),
    ],
  })),
  fc.tuple(small(-2, 3), small(-2, 3)).map(([before, after]) => ({
    constants: { pads: integers(0, 0, before, 0, 0, after) },
    nodes: [node("y = Pad x pads")],
  })),
  fc.constantFrom(0.25, 0.3, 0.7, 1.5, 2).map((scale) => ({
    constants: { scales: floats(1, 1, scale) },
    nodes: [node("y = Resize x _ scales")],
  })),
  fc.constant({ nodes: [node("y = Concat x other", { axis: 2 })] }),
  fc.constant({ nodes: [node("y = Add x other")] }),
  fc.constant({ nodes: [node("spare y = Split x", { axis: 2, num_outputs: 2 })] }),
  fc
    .tuple(fc.constantFrom("Sub", "Div", "Mod", "Min", "Mul"), fc.constantFrom("size", "negated"))
    .map(([operator, operand]) => ({
      constants: { zero: integer(0), three: integer(3), front: integers(1, 1, -1) },
      nodes: [
        node("own = Shape x", { start: 2 }),
        node(`limit = ${operator} own ${operand}`),
        node("steps = Range zero limit three"),
        node("cast = Cast steps", { to: 1 }),
        node("y = Reshape cast front"),
      ],
    })),
);

function chain(chosen) {
  const tensors = { y0: float(1, 1, "n"), other: float(1, 1, "m"), last: integers(-1) };
  const shared = ["", "other", "last", "size", "negated"];
  const nodes = [node("size = Shape other", { start: 2 }), node("negated = Neg size")];
  chosen.forEach((step, index) => {
    const rename = (name) =>
      shared.includes(name) ? name : name === "x" ? `y${index}` : `${name}${index + 1}`;
    for (const [name, tensor] of Object.entries(step.constants ?? {}))
      tensors[rename(name)] = tensor;
    for (const { inputs, outputs, ...rest } of step.nodes) {
      nodes.push({ ...rest, inputs: inputs.map(rename), outputs: outputs.map(rename) });
    }
  });
  return [tensors, nodes];
}

function unlessContradicted(run) {
  try {
    return run();
  } catch (error) {
    if (error instanceof ShapeError) return undefined;
    throw error;
  }
}

test("evaluating afterwards agrees with binding first, wherever the model runs", () => {
  let compared = 0;
  const bindings = fc.array(fc.record({ n: small(0, 20), m: small(0, 5) }), { minLength: 5 });
  fc.assert(
    fc.property(fc.array(steps, { minLength: 1, maxLength: 3 }), bindings, (chosen, all) => {
      const [tensors, nodes] = chain(chosen);
      const last = `y${chosen.length}`;
      const symbolic = unlessContradicted(() => infer(tensors, nodes));
      for (const dims of all) {
        const found = unlessContradicted(() => infer(tensors, nodes, { dims }));
        if (!found || found.freshSymbols.size > 0) continue;
        const extent = symbolic.tensors.get(last).shape?.[2];
        const value = extent === undefined ? undefined : evaluateExtent(extent, dims);
        if (value === undefined) continue;
        compared++;
        expect(value, `${extent} at ${JSON.stringify(dims)}`).toBe(shapeOf(found, last)[2]);
      }
    }),
    { numRuns: 600 },
  );
  expect(compared).toBeGreaterThan(2000);
});

test("a slice of a table of positions does not make expressions grow layer by layer", () => {
  const layers = Array.from({ length: 48 }, (_, layer) => [
    `seq${layer} = Shape x${layer}`,
    `total${layer} = Add past seq${layer}`,
    `mask${layer} = Slice table past total${layer}`,
    `x${layer + 1} = Add x${layer} mask${layer}`,
  ]);
  for (const length of ["s", 1]) {
    const tensors = { x0: float(length), cache: float("p"), table: float(1024) };
    expect(shapeOf(infer(tensors, ["past = Shape cache", ...layers.flat()]), "x48")).toEqual([
      length,
    ]);
  }
});

test("symbols travel through values", () => {
  const tensors = { x: float("b", "s"), minusOne: integers(-1), one: integers(1), at: integers(1) };
  const found = infer(tensors, [
    "shape = Shape x",
    "length = Gather shape at",
    "longer = Add length one",
    node("wanted = Concat minusOne longer", { axis: 0 }),
    "isOpen = Equal wanted minusOne",
    "target = Where isOpen one wanted",
    "y = ConstantOfShape target",
  ]);
  expect(shapeOf(found, "y")).toEqual([1, "s + 1"]);
});

test("an integer too large to be exact is passed on, but not computed with", () => {
  const found = infer({ big: integers(2 ** 63), other: integers(2 ** 63 - 1024) }, [
    "difference = Sub big other",
    "same = Equal big big",
    "copy = Identity big",
  ]);
  expect(found.tensors.get("difference").values).toBeUndefined();
  expect(found.tensors.get("same").values).toBeUndefined();
  expect(found.tensors.get("copy").values).toEqual([2 ** 63]);
});
