import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { createRuntime, repackGptq } from "@kernelpick/runtime";
import { expect, test } from "vitest";
import { integers, multiply } from "./references.js";

const runtime = createRuntime(await openWasmDevice());
const outputs = 24;

/** A layer as GPTQ's packers write it, and the weights that it stands for, as [outputs][inputs]. */
function checkpoint({ bits = 4, inputs = 192, groupSize = 64, shuffled = false, format = "gptq" }) {
  const [perWord, levels, size] = [32 / bits, 2 ** bits, groupSize > 0 ? groupSize : inputs];
  const groups = Math.ceil(inputs / size);
  const groupIndices = Array.from({ length: inputs }, (_, input) =>
    Math.floor((shuffled ? (input * 37) % inputs : input) / size),
  );
  const scales = Float32Array.from(integers(groups * outputs, 2));
  const [qweight, qzeros] = [inputs, groups].map(
    (rows) => new Int32Array((rows * outputs) / perWord),
  );
  const weights: number[] = [];
  for (let output = 0; output < outputs; output++) {
    for (const [input, group] of groupIndices.entries()) {
      const at = group * outputs + output;
      const [number, zero] = [(input * input + 5 * output) % levels, (7 * at) % levels];
      const stored = format === "gptq" ? (zero + levels - 1) % levels : zero;
      qweight[Math.floor(input / perWord) * outputs + output] |=
        number << (bits * (input % perWord));
      qzeros[Math.floor(at / perWord)] |= stored << (bits * (at % perWord));
      weights.push((number - zero) * scales[at]);
    }
  }
  const layer = { outputs, bits, groupSize, format, qweight, qzeros, scales };
  return { layer: shuffled ? { ...layer, groupIndices } : layer, weights, inputs };
}

test.each([
  [{}, 64],
  [{ bits: 8 }, 64],
  [{ format: "gptq_v2", groupSize: 32 }, 32],
  [{ groupSize: -1, inputs: 160 }, 128],
  [{ groupSize: 96 }, 32],
  [{ shuffled: true, groupSize: 128, inputs: 320 }, 128],
  [{ shuffled: true, bits: 8 }, 64],
])("a GPTQ layer with %o multiplies as its weights do", async (settings, blockSize) => {
  const { layer, weights: dense, inputs: k } = checkpoint(settings);
  const { weights, order } = repackGptq(layer);
  expect([weights.blockSize, order !== undefined]).toEqual([blockSize, "shuffled" in settings]);
  const x = Float32Array.from(integers(2 * k, 3));
  const gather = {
    formula: "a[b]",
    rank: 2,
    n0: k,
    n1: 2,
    a1: k,
    aStep: 1,
    aCount: k,
    bType: "i32",
    b0: 1,
  };
  const b = order ? (await runtime.run("elementwise", { ...gather, a: x, b: order })).y : x;
  const { c } = await runtime.gemm({ ...weights, n: 2, b });
  expect([...c]).toEqual(multiply({ m: 2, n: outputs, k, transB: true }, [...x], dense));
});

test("a symmetric layer needs no zero points", () => {
  const { layer } = checkpoint({});
  layer.qzeros.fill(0x77777777);
  expect(repackGptq(layer).weights).not.toHaveProperty("zeroPoints");
});

test.each([
  [{ bits: 3 }, "bits must be 4 or 8"],
  [{ format: "marlin" }, "gptq or gptq_v2"],
  [{ groupSize: 128 }, "qzeros has 9 elements"],
  [{ outputs: 20 }, "outputs=20"],
  [{ groupIndices: Array(192).fill(3) }, "there are 3 groups"],
  [{ groupIndices: Array(192).fill(1).fill(0, 0, 8) }, "multiple of 16"],
])("a layer that does not fit together is refused (%#)", (change, message) => {
  expect(() => repackGptq({ ...checkpoint({}).layer, ...change })).toThrow(message);
});
