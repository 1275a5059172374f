import { describe, expect, test, vi } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { lacksReferences, readCases } from "./references.js";
import { verdicts } from "./verdicts.js";

// A device with only the plainest products, whose operands hold next to nothing.
vi.mock("../src/device/target.js", async (original) => ({
  ...(await original()),
  targetOf: () => ({
    maxOperandBytes: 384,
    runs: (op, { type, typeA, bias, activation }) =>
      op === "gemm" && type === "f32" && !typeA && !bias && !activation,
  }),
}));

describe.skipIf(lacksReferences("operators.jsonl"))("without the fused kernels", () => {
  describeEachDevice(["wasm"], (device) => {
    test("what is spelt out or split equals onnxruntime", async () => {
      expect(await verdicts(device, readCases("operators.jsonl"))).toEqual({
        refused: [],
        wrong: [],
      });
    });
  });
});
