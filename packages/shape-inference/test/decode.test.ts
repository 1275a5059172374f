import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inferShapes, ModelError } from "@kernelpick/shape-inference";
import { externalDataBeside } from "@kernelpick/shape-inference/node";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { lacksData } from "../../../test/data.js";
import { modelBytes, nodeCases, openCase } from "./conformance.js";
import {
  encode,
  graphNode,
  initializer,
  input,
  int64Bytes,
  modelFile,
  nodeFields,
  storedIn,
} from "./encode.js";
import { shapeOf } from "./graphs.js";

const reshaping = (...data) =>
  modelFile([
    input("x", 1, ["n", 6]),
    initializer("target", 7, [2], ...data),
    initializer("weights", 1, [2, 1000], ...storedIn("weights.bin")),
    graphNode("Identity", ["target"], ["copy"]),
    graphNode("Reshape", ["x", "copy"], ["y"]),
    graphNode("MatMul", ["y", "weights"], ["z"]),
  ]);

test.each([
  ["raw", [[9, int64Bytes(-1, 2)]]],
  ["one by one", [-1, 2].map((value) => [7, value])],
  ["packed", [[7, Buffer.from([...Array(9).fill(255), 1, 2])]]],
])("a constant's values are read when %s", (_, data) => {
  expect(shapeOf(inferShapes(decodeModel(reshaping(...data))), "z")).toEqual(["3 * n", 1000]);
});

test("half-precision constants are read", () => {
  const halves = Buffer.from(Uint16Array.of(0x3e00, 0xc000, 1).buffer);
  const file = modelFile([
    initializer("h", 10, [3], [9, halves]),
    initializer("b", 16, [], [5, 0x3fc0]),
  ]);
  const { constants } = decodeModel(file).graph;
  expect([...constants.get("h").values, ...constants.get("b").values]).toEqual([
    1.5,
    -2,
    2 ** -24,
    1.5,
  ]);
});

test("a graph that is written in two pieces is one graph", () => {
  const file = modelFile([input("x", 1, [3])], [7, [graphNode("Relu", ["x"], ["y"])]]);
  expect(shapeOf(inferShapes(decodeModel(file)), "y")).toEqual([3]);
});

test("local functions are read, with references to their attributes", () => {
  const attribute = (name, ...fields) => [5, [[1, name], ...fields]];
  const flatten = nodeFields("Flatten", ["a"], ["b"], attribute("axis", [21, "at"], [20, 2]));
  const fields = { 1: "Fold", 4: "a", 5: "b", 7: flatten, 10: "my" };
  const local = Object.entries(fields).map(([field, value]) => [Number(field), value]);
  // The attribute's kind is given, and its value of zero left out.
  const call = graphNode("Fold", ["x"], ["y"], [7, "my"], attribute("at", [20, 2]));
  const file = modelFile([input("x", 1, [2, 3]), call], [25, local]);
  expect(shapeOf(inferShapes(decodeModel(file)), "y")).toEqual([1, 6]);
});

describe("external data", () => {
  function inferWith(file, offset = 0) {
    const outer = scratchFolder();
    const folder = join(outer, "model");
    mkdirSync(join(folder, "data"), { recursive: true });
    writeFileSync(join(outer, "other.bin"), int64Bytes(-1, 2));
    writeFileSync(join(folder, "data/own.bin"), int64Bytes(0, -1, 2));
    symlinkSync(join(outer, "other.bin"), join(folder, "link.bin"));
    const bytes = reshaping(...storedIn(file.replace("OUTER", outer), offset));
    const readExternal = externalDataBeside(join(folder, "model.onnx"));
    return inferShapes(decodeModel(bytes, { readExternal }));
  }

  test("gives a small constant from inside the model's folder", () => {
    const found = inferWith("data/own.bin", 8);
    expect([shapeOf(found, "z"), found.warnings]).toEqual([["3 * n", 1000], []]);
  });

  test.each([
    ["../other.bin", 0, "outside the model's folder"],
    ["OUTER/other.bin", 0, "outside the model's folder"],
    ["link.bin", 0, "outside the model's folder"],
    ["gone.bin", 0, "absent"],
    ["data", 0, "not a file"],
    ["data/own.bin", 16, "too short"],
    ["data/own.bin", -1, "impossible offset"],
  ])("at %s + %i is reported by name, and not read", (file, offset, reason) => {
    const found = inferWith(file, offset);
    expect(shapeOf(found, "z")).toEqual(["unknown_1", 1000]);
    expect(found.warnings).toEqual([expect.stringMatching(`values of "target".*${reason}`)]);
  });

  test("is never asked for weights", () => {
    const asked = [];
    decodeModel(reshaping(...storedIn("small.bin")), {
      readExternal: (file) => `${asked.push(file)}`,
    });
    expect(asked).toEqual(["small.bin"]);
  });
});

describe("a bad file", () => {
  test.each(["", "m,n,k\n1,2,3\n", "version https://git-lfs.github.com/spec/v1\n"])(
    "is not a model (%#)",
    (text) => {
      expect(() => decodeModel(Buffer.from(text))).toThrow("not an ONNX model");
    },
  );

  test("is refused wherever it is cut short", () => {
    const whole = reshaping([9, int64Bytes(-1, 2)]);
    for (let length = 0; length < whole.length; length++) {
      expect(() => decodeModel(whole.subarray(0, length))).toThrow(ModelError);
    }
  });

  test("is refused if a list is too long", () => {
    const file = modelFile([initializer("one", 7, [1], [7, Buffer.alloc(10_000_001)])]);
    expect(() => decodeModel(file)).toThrow("over 10000000 entries");
  });

  test("is refused if it nests too deeply", () => {
    let graph = encode([]);
    for (let depth = 0; depth < 2000; depth++) {
      graph = encode([graphNode("If", [], [], [5, [[6, graph]]])]);
    }
    expect(() => decodeModel(modelFile(graph))).toThrow("nest deeper than 64");
  });
});

describe("mutation", () => {
  function expectResultOrOwnError(run) {
    try {
      for (const node of run().nodes) [node.work(), node.flops(), node.bytes()];
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
    }
  }

  const place = fc.noBias(fc.nat());
  const edits = fc.array(fc.tuple(place, fc.nat(2), fc.uint8Array({ maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  });

  function mutateBytes(files, numRuns) {
    const property = fc.property(place, edits, (which, changes) => {
      let bytes = files[which % files.length];
      for (const [position, kind, inserted] of changes) {
        const at = position % bytes.length;
        // Mostly overwriting, as a change of length seldom gets past the decoder.
        const removed = kind === 0 ? 1 : inserted.length;
        bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
      }
      expectResultOrOwnError(() => inferShapes(decodeModel(bytes)));
    });
    fc.assert(property, { numRuns });
  }

  test("of the example model gives a result or our own error", () => {
    mutateBytes(
      [readFileSync(new URL("../../../examples/gpt2-kv-topk.onnx", import.meta.url))],
      60,
    );
  });

  test.skipIf(lacksData)("of other models' bytes does too", () => {
    mutateBytes(
      ["bert-ort-fused", "tinyllama-genai-int4", "stft-lstm-denoiser"].map(modelBytes),
      300,
    );
    mutateBytes(
      nodeCases().map(({ model }) => Buffer.from(model, "base64")),
      3000,
    );
  });

  test.skipIf(lacksData)("of shapes, values and attributes does too, for every operator", () => {
    const cases = nodeCases().map(openCase);
    const odd = fc.constantFrom(0, 1, 2, 3, -1, -3, 70, 2 ** 31, 2 ** 40, 2 ** 63, -(2 ** 63));
    const extents = fc.array(fc.constantFrom(0, 1, 2, 3, 2 ** 30, "n", null), { maxLength: 5 });
    const attribute = fc.oneof(
      odd,
      fc.array(odd, { maxLength: 4 }),
      fc.constantFrom("", undefined),
    );
    const property = fc.property(place, place, extents, attribute, odd, (...drawn) => {
      const [which, pick, shape, value, element] = drawn;
      const { model, values } = structuredClone(cases[which % cases.length]);
      const choose = (list) => list[(pick >> 3) % list.length];
      const [node, target] = [choose(model.graph.nodes), choose(model.graph.inputs) ?? {}];
      if (pick & 1) {
        target.shape = shape;
        delete values[target.name];
      } else if (values[target.name]?.length) values[target.name][0] = element;
      if (pick & 2 && node.attributes)
        node.attributes[choose(Object.keys(node.attributes))] = value;
      if ((pick & 7) === 4) node[pick & 8 ? "inputs" : "outputs"].pop();
      expectResultOrOwnError(() => inferShapes(model, { values }));
    });
    fc.assert(property, { numRuns: 6000 });
  });
});
