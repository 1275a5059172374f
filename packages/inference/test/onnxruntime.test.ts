import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { useKernelpick } from "@kernelpick/inference/onnxruntime";
import * as ort from "onnxruntime-common";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/command.js";
import { describeEachDevice } from "../../../test/devices.js";
import { counting, decoder, layer, layered, weights } from "./models.js";

// onnxruntime-common is the front of both onnxruntime-web and -node. This stands for their back end.
const theirs = vi.fn(async () => ({ inputNames: ["theirs"] }));
ort.registerBackend("wasm", { init: async () => {}, createInferenceSessionHandler: theirs }, 10);
ort.env.wasm.numThreads = 1;
beforeEach(() => useKernelpick({ onnxruntime: ort }));

const tensor = ({ type, data, dims }) => new ort.Tensor(type, data, dims);
const x = counting([2, 8]);
const expected = layer(layer(x));

test("a session runs on kernelpick, with onnxruntime's tensors and metadata", async () => {
  const session = await ort.InferenceSession.create(layered());
  const { y } = await session.run({ x: tensor(x) });
  expect(y).toBeInstanceOf(ort.Tensor);
  expect(y.data).toEqual(expected.data);
  expect(session.inputMetadata).toEqual([
    { name: "x", isTensor: true, type: "float32", shape: ["rows", 8] },
  ]);
  const target = tensor(counting([2, 8], 3));
  expect((await session.run({ x: tensor(x) }, { y: target })).y).toBe(target);
  expect(target.data).toEqual(expected.data);
  expect(theirs).not.toHaveBeenCalled();
  await session.release();
});

test("a model comes from a path or part of a buffer, and its weights from beside it or an option", async () => {
  const [model, path] = [layered({ file: "w.bin" }), join(scratchFolder(), "model.onnx")];
  writeFileSync(path, model);
  writeFileSync(join(path, "../w.bin"), weights.data);
  const padded = Uint8Array.of(9, ...model, 9).buffer;
  const from = (data) => ({ externalData: [{ path: "w.bin", data }] });
  for (const given of [
    [path],
    [model, from(join(path, "../w.bin"))],
    [padded, 1, model.length, from(new Blob([weights.data]))],
  ]) {
    const session = await ort.InferenceSession.create(...given);
    expect((await session.run({ x: tensor(x) })).y.data).toEqual(expected.data);
  }
});

test("a model that is refused goes to onnxruntime, and the reason is logged", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const model = layered({ last: "Hardmax" });
  const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"] });
  expect(session.inputNames).toEqual(["theirs"]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/to onnxruntime: .*Hardmax/)]]);
  warn.mockRestore();

  const onFallback = (reason) => {
    throw reason;
  };
  await useKernelpick({ onnxruntime: ort, onFallback });
  await expect(ort.InferenceSession.create(model)).rejects.toThrow("Hardmax");
});

describeEachDevice(["webgpu"], () => {
  afterAll(() => ort.env.webgpu.device?.destroy());

  test("a cache stays on the GPU, and gets a buffer only when one is asked for", async () => {
    const session = await ort.InferenceSession.create(decoder.bytes, {
      executionProviders: ["webgpu"],
      preferredOutputLocation: { present: "gpu-buffer" },
    });
    const token = counting([1, 2, 1, 4]);
    const once = decoder.present(token, token);
    const twice = decoder.present(once, token);
    const first = await session.run({ past: tensor(token), x: tensor(token) });
    const second = await session.run({ past: first.present, x: tensor(token) });
    expect([second.present.location, second.y.location]).toEqual(["gpu-buffer", "cpu"]);
    expect(await second.present.getData()).toEqual(twice.data);

    const { gpuBuffer, dims } = first.present;
    ort.env.webgpu.device.queue.writeBuffer(gpuBuffer, 0, Float32Array.of(9));
    once.data[0] = 9;
    const own = ort.Tensor.fromGpuBuffer(gpuBuffer, { dataType: "float32", dims });
    for (const past of [own, first.present]) {
      const { present } = await session.run({ past, x: tensor(token) });
      expect(await present.getData()).toEqual(decoder.present(once, token).data);
    }
    await session.release();
  });
});
