import { createSession } from "@kernelpick/inference";
import { describe, expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { lacksReferences, modelNames, numbersOf, readCases, relativeError } from "./references.js";

/** Where an activation of bert-int8 lies near a rounding boundary, it moves by 1/255 of its range. */
const toleranceOf = (name) => (name === "bert-int8" ? 5e-2 : name.endsWith("-f16") ? 2e-2 : 1e-3);

/** Outputs in the order of a TopK or a NonMaxSuppression, whose near ties may fall either way. */
const isRanked = (model, output) =>
  /rcnn|rtdetr/.test(model) || (model.includes("topk") && output.includes("top"));

/** The share of the expected boxes, or of single values, that have no counterpart. */
function unmatchedShare(found, wanted, width) {
  const rowsOf = (values) =>
    Array.from({ length: values.length / width }, (_, row) =>
      values.slice(row * width, (row + 1) * width),
    );
  const left = rowsOf(found);
  const unmatched = rowsOf(wanted).filter((row) => {
    const at = left.findIndex((other) => relativeError(other, row) <= 1e-3);
    return at < 0 || !left.splice(at, 1);
  });
  return (unmatched.length * width) / wanted.length;
}

describe.skipIf(lacksReferences("models"))("models with seeded weights", () => {
  test("all have references", () => {
    expect(modelNames().length).toBe(26);
  });

  describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
    test.each(modelNames())("%s equals onnxruntime", { timeout: 900_000 }, async (name) => {
      const [{ model, runs }] = readCases(`models/${name}.jsonl`);
      const session = await createSession(device, model);
      try {
        for (const { inputs, outputs } of runs) {
          const results = await session.run(inputs);
          for (const [output, expected] of Object.entries(outputs)) {
            const [found, wanted] = [numbersOf(results[output]), numbersOf(expected)];
            expect(results[output].dims, output).toEqual(expected.dims);
            expect(wanted.length, output).toBeGreaterThan(0);
            if (isRanked(name, output)) {
              const width = expected.dims.at(-1) === 4 ? 4 : 1;
              expect(unmatchedShare(found, wanted, width), output).toBeLessThanOrEqual(0.02);
            } else {
              expect(relativeError(found, wanted), output).toBeLessThan(toleranceOf(name));
            }
          }
        }
      } finally {
        await session.release();
      }
    });
  });
});
