import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { createSession } from "@kernelpick/inference";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { counting, decoder, float, layer, layered, lookUp } from "./models.js";

describeEachDevice(["webgpu"], () => {
  let device: GPUDevice;
  beforeEach(async () => {
    // An application's device: no feature, and the default limits.
    device = await (await (await loadDawn()).requestAdapter()).requestDevice();
  });
  afterEach(() => device.destroy());

  function countCalls() {
    const makers = ["createBuffer", "createBindGroup", "createShaderModule"];
    const spies = [
      ...makers.map((name) => vi.spyOn(device, name)),
      vi.spyOn(device.queue, "submit"),
    ];
    return () => spies.map(({ mock }) => mock.calls.length);
  }
  const ids = (...values: number[]) => ({
    type: "int64",
    dims: [values.length],
    data: BigInt64Array.from(values, BigInt),
  });

  test("a steady run makes nothing, and submits once", async () => {
    const session = await createSession(device, layered());
    await session.run({ x: counting([3, 8]) });
    const [counts, x] = [countCalls(), counting([3, 8], 1)];
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
    expect(counts()).toEqual([0, 0, 0, 1]);
  });

  test("so does a decoding step, at each new length", async () => {
    const session = await createSession(device, decoder.bytes);
    let past = counting([1, 2, 40, 4]);
    const decode = async (steps: number) => {
      for (let step = 0; step < steps; step++) {
        const feeds = { past, x: counting([1, 2, 1, 4], step) };
        past = (await session.run(feeds, { keepOnDevice: ["present"] })).present;
        feeds.past.dispose?.();
      }
    };
    await decode(8);
    // Waits for the kernels that are being compiled ahead.
    await session.profile({ past, x: counting([1, 2, 1, 4]) });
    await decode(4);
    const counts = countCalls();
    await decode(8);
    expect(counts()).toEqual([0, 0, 0, 8]);
  });

  test("a table may be larger than a buffer", async () => {
    const [rows, width] = [1025, 2 ** 16];
    const externalData = (_, offset, length) => {
      const piece = new Float32Array(length / 4);
      const first = Math.ceil(offset / 4 / width);
      for (let row = first; row < rows; row++) piece[row * width - offset / 4] = row;
      return new Uint8Array(piece.buffer);
    };
    const session = await createSession(device, lookUp(rows, width), { externalData });
    const { y } = await session.run({ ids: ids(1024, 3, 600, -2) });
    expect([0, 1, 2, 3].map((row) => y.data[row * width])).toEqual([1024, 3, 600, 1023]);
  });

  test("an integer beyond 32 bits is refused", async () => {
    const externalData = { "table.bin": new Float32Array(8) };
    const session = await createSession(device, lookUp(2, 4), { externalData });
    await expect(session.run({ ids: ids(2 ** 32) })).rejects.toThrow(
      'input "ids" holds 4294967296, but WebGPU computes integers in 32 bits',
    );
  });

  test("a lost device rejects the run", async () => {
    const session = await createSession(device, layered());
    const x = float([1, 8], Array(8).fill(1));
    await session.run({ x });
    device.destroy();
    await expect(session.run({ x })).rejects.toMatchObject({ fault: "device-lost" });
    await session.release();
  });
});
