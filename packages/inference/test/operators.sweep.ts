import { describe, expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { lacksReferences, readCases } from "./references.js";
import { verdicts } from "./verdicts.js";

const slow = { timeout: 1_800_000 };

describe.skipIf(lacksReferences("nodes.jsonl"))("operators", () => {
  describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
    test("onnx's node tests pass, but for under 2% that are refused", slow, async () => {
      const cases = readCases("nodes.jsonl");
      const { refused, wrong } = await verdicts(device, cases);
      expect(wrong).toEqual([]);
      expect(cases.length).toBeGreaterThan(1100);
      expect(refused.length, refused.join("\n")).toBeLessThan(0.02 * cases.length);
    });

    test("other operators, unusual forms and fused patterns equal onnxruntime", slow, async () => {
      const cases = readCases("operators.jsonl");
      expect(cases.length).toBeGreaterThan(80);
      expect(await verdicts(device, cases)).toEqual({ refused: [], wrong: [] });
    });
  });
});
