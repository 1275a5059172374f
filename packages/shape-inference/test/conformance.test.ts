import { inferShapes } from "@kernelpick/shape-inference";
import { decodeModel } from "@kernelpick/shape-inference/onnx";
import { describe, expect, test } from "vitest";
import { lacksData } from "../../../test/data.js";
import {
  inferCase,
  modelBytes,
  modelNames,
  nodeCases,
  openCase,
  recordedRuns,
  verdict,
} from "./conformance.js";

describe.skipIf(lacksData)("ONNX's node cases", () => {
  test("all are exact, but for extents that depend on content", () => {
    const cases = nodeCases();
    const misses = cases.flatMap((nodeCase) => {
      const { tensors, warnings } = inferCase(nodeCase);
      const allowed = nodeCase.contentDependent ? ["exact", "partial"] : ["exact"];
      const missed = nodeCase.outputs.filter((output) => {
        const tensor = tensors.get(output.name);
        return !tensor.dtype || !tensor.shape || !allowed.includes(verdict(tensor, output));
      });
      return [...missed.map(({ name }) => `${nodeCase.name}: ${name}`), ...warnings];
    });
    expect(cases).toHaveLength(1282);
    expect(misses).toEqual([]);
  });

  test.each([
    ["without any values", false, false],
    ["with every extent a symbol", true, true],
    ["with symbols and no values", true, false],
  ])("none is wrong %s", (_, isSymbolic, hasValues) => {
    const wrong = nodeCases().filter((nodeCase) => {
      const { model, values } = openCase(nodeCase);
      const dims = {};
      const symbolFor = (extent) => {
        const name = `s${Object.keys(dims).length}`;
        dims[name] = extent;
        return name;
      };
      const inputs = model.graph.inputs.map((input) =>
        isSymbolic ? { ...input, shape: input.shape?.map(symbolFor) } : input,
      );
      const { tensors } = inferShapes(
        { ...model, graph: { ...model.graph, inputs } },
        { values: hasValues ? values : {}, ignoreDeclared: true },
      );
      return nodeCase.outputs.some(
        (output) => verdict(tensors.get(output.name), output, dims) === "wrong",
      );
    });
    expect(wrong.map(({ name }) => name)).toEqual([]);
  });
});

describe.skipIf(lacksData)("whole models", () => {
  test("there are 24", () => expect(modelNames).toHaveLength(24));

  test.each(modelNames)("%s matches onnxruntime, bound first and evaluated afterwards", (name) => {
    const model = decodeModel(modelBytes(name));
    const { runs, contentDependent } = recordedRuns(name);
    const symbolic = inferShapes(model, { ignoreDeclared: true });
    expect(symbolic.warnings).toEqual([]);
    for (const { dims, tensors } of runs) {
      for (const found of [inferShapes(model, { dims, ignoreDeclared: true }), symbolic]) {
        const misses = Object.entries(tensors).filter(([tensor, expected]) => {
          const result = verdict(found.tensors.get(tensor), expected, dims);
          return contentDependent.includes(tensor) ? result === "wrong" : result !== "exact";
        });
        const described = misses.map(([tensor]) => `${tensor}: ${found.tensors.get(tensor).shape}`);
        expect(described.slice(0, 3), JSON.stringify(dims)).toEqual([]);
      }
    }
  });
});
