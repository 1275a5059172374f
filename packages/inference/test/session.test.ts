import { DeviceError, rangeOf } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { createSession } from "@kernelpick/inference";
import { describe, expect, test, vi } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { counting, decoder, float, layer, layered, lookUp, quantised, weights } from "./models.js";

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  test("sizes may shrink and grow from run to run, awaited or not", async () => {
    const session = await createSession(device, layered());
    const inputs = [3, 1, 0, 700, 3].map((rows) => counting([rows, 8], rows));
    const results = await Promise.all(inputs.map((x) => session.run({ x })));
    expect(results).toEqual(inputs.map((x) => ({ y: layer(layer(x)) })));
    await session.release();
  });

  test.runIf(device.info.backend !== "webgpu")(
    "4-bit weights are packed on CUDA alone",
    async () => {
      const session = await createSession(device, quantised.bytes);
      const x = counting([1, 64]);
      const { y } = await session.run({ x });
      const [{ problem }] = (await session.profile({ x })).steps;
      await session.release();
      expect([...y.data]).toEqual(quantised.y(x).map((value) => expect.closeTo(value, 4)));
      expect(problem.includes("weightLayout=packed")).toBe(device.info.backend === "cuda");
    },
  );

  test("a kept output can be read, copied, and fed to another session", async () => {
    const [one, other] = await Promise.all([1, 2].map(() => createSession(device, layered())));
    const x = counting([2, 8]);
    const { y } = await one.run({ x }, { keepOnDevice: ["y"] });
    await one.run({ x: counting([2, 8], 5) }, { keepOnDevice: ["y"] });
    const expected = layer(layer(x));
    expect(await y.getData()).toEqual(expected.data);

    const buffer = await device.allocate(64);
    y.copyTo(buffer);
    const runs = [y, { type: "float32", dims: [2, 8], buffer }].map((x) => other.run({ x }));
    y.dispose();
    for (const run of runs) expect((await run).y).toEqual(layer(layer(expected)));
    await expect(other.run({ x: y })).rejects.toThrow('input "x" has been disposed of');
    expect(new Float32Array(await device.read(rangeOf(buffer)))).toEqual(expected.data);
    await Promise.all([one.release(), other.release()]);
  });

  describe("a cache", () => {
    const keep = { keepOnDevice: ["present"] };
    const empty = counting([1, 2, 0, 4]);

    test("grows in place, and moves when it is full", async () => {
      const session = await createSession(device, decoder.bytes);
      const allocate = vi.spyOn(device, "allocate");
      let [past, expected] = [empty, empty];
      for (const [step, tokens] of [250, 1, 1, 1, 1, 300, 1].entries()) {
        const x = counting([1, 2, tokens, 4], step);
        if (step === 3) allocate.mockClear();
        const { present, y } = await session.run({ past, x }, keep);
        if (step === 4) expect(allocate).not.toHaveBeenCalled();
        past.dispose?.();
        [past, expected] = [present, decoder.present(expected, x)];
        expect(y).toEqual(decoder.y(expected));
      }
      expect(await past.getData()).toEqual(expected.data);
      const buffer = await device.allocate(expected.data.byteLength);
      past.copyTo(buffer);
      expect(new Float32Array(await device.read(rangeOf(buffer)))).toEqual(expected.data);
      allocate.mockRestore();
      await session.release();
    });

    test("keeps its value when it is fed twice, or an older one is", async () => {
      const session = await createSession(device, decoder.bytes);
      const caches = [[empty, empty]];
      for (const [step, from] of [0, 1, 1, 2, 1, 3, 0].entries()) {
        const [past, value] = caches[from];
        const x = counting([1, 2, 1 + (step % 2), 4], step);
        const { present, y } = await session.run({ past, x }, keep);
        caches.push([present, decoder.present(value, x)]);
        expect(y).toEqual(decoder.y(decoder.present(value, x)));
      }
      for (const [kept, value] of caches.slice(1)) expect(await kept.getData()).toEqual(value.data);
      await session.release();
    });

    test("may come from the host, and go back there", async () => {
      const session = await createSession(device, decoder.bytes);
      const [past, x] = [counting([1, 2, 3, 4], 1), counting([1, 2, 2, 4], 2)];
      const once = decoder.present(past, x);
      expect((await session.run({ past, x })).present).toEqual(once);
      const { present } = await session.run({ past, x }, keep);
      expect((await session.run({ past: present, x })).present).toEqual(decoder.present(once, x));
      await session.release();
    });
  });

  test("a profile names each step's node and kernel, and leaves results right", async () => {
    const session = await createSession(device, layered());
    const x = counting([4, 8]);
    const { steps, peakBytes } = await session.profile({ x });
    expect(steps.map(({ op }) => op)).toEqual(["gemm", "gemm"]);
    expect(steps[0]).toMatchObject({ kernel: expect.stringMatching(/^gemm\./), isOnHost: false });
    expect(peakBytes).toBeGreaterThan(weights.data.byteLength);
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
    await session.release();
  });

  test("a released session frees all that it allocated, once its runs have ended", async () => {
    const live = new Set();
    const allocate = device.allocate.bind(device);
    const spy = vi.spyOn(device, "allocate").mockImplementation(async (bytes) => {
      const buffer = await allocate(bytes);
      const dispose = buffer.dispose.bind(buffer);
      live.add(buffer);
      return Object.assign(buffer, { dispose: () => live.delete(buffer) && dispose() });
    });
    const session = await createSession(device, layered());
    const running = session.run({ x: counting([2, 8]) }, { keepOnDevice: ["y"] });
    await session.release();
    const { y } = await running;
    expect([spy.mock.calls.length > 0, live.size]).toEqual([true, 0]);
    await expect(y.getData()).rejects.toThrow("has been released");
    await expect(session.run({})).rejects.toThrow("has been released");
    spy.mockRestore();
  });
});

describe("bad input", async () => {
  const device = await openWasmDevice();
  const session = await createSession(device, layered());
  const x = counting([2, 8]);

  test.for([
    [{}, 'input "x" is missing; the model takes float32 [rows, 8]'],
    [{ x, z: x }, 'the model has no input "z"; it has x'],
    [{ x: x.data }, 'input "x" must be a tensor'],
    [{ x: { ...x, type: "int32" } }, 'input "x" is of type int32; the model takes float32'],
    [{ x: { ...x, data: new Float64Array(16) } }, "in a Float32Array, not a Float64Array"],
    [{ x: { ...x, data: [...x.data] } }, "needs its data in a Float32Array"],
    [{ x: { ...x, dims: [3, 8] } }, "has 16 values, but its dims [3, 8] make 24"],
    [{ x: { ...x, dims: [-2, -8] } }, "impossible dims [-2, -8]"],
    [{ x: { ...x, dims: [4, 4] } }, /"x".*\[rows, 8\]/],
    [{ x: { ...x, dims: [16] } }, /"x".*\[rows, 8\]/],
  ])("%# is named, and the next run works", async ([feeds, message]) => {
    const error = await session.run(feeds).catch((reason) => reason);
    expect(error.badInput).toBe(true);
    expect(error.message).toMatch(message);
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
  });

  test("unknown options and outputs are named", async () => {
    await expect(session.run({ x }, { keep: ["y"] })).rejects.toThrow("have no keep");
    await expect(session.run({ x }, { outputs: ["z"] })).rejects.toThrow('no output "z"');
    await expect(createSession(device, "model.onnx")).rejects.toThrow("the bytes of an ONNX");
    await expect(createSession(Promise.resolve(device), layered())).rejects.toThrow("a device");
  });

  test("exhausted memory rejects a run, and a smaller one still works", async () => {
    const allocate = vi.spyOn(device, "allocate");
    allocate.mockRejectedValueOnce(new DeviceError("out-of-memory", "no room"));
    await expect(session.run({ x: counting([9000, 8]) })).rejects.toThrow("no room");
    allocate.mockRestore();
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
  });
});

describe("external data", async () => {
  const device = await openWasmDevice();
  const model = layered({ file: "weights.bin", offset: 3 });
  const file = Buffer.concat([Buffer.alloc(3), new Uint8Array(weights.data.buffer)]);
  const x = counting([2, 8]);

  test.for([
    ["bytes", { "weights.bin": file }],
    ["a blob", { "./weights.bin": new Blob([file]) }],
    ["a reader", async (_, offset, length) => file.subarray(offset, offset + length)],
  ])("comes from %s", async ([, externalData]) => {
    const session = await createSession(device, model, { externalData });
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
  });

  test.for([
    [undefined, 'stored in "weights.bin", which is not in the option externalData'],
    [{ "weights.bin": file.subarray(0, 100) }, "which is too short"],
  ])("that is lacking is named", async ([externalData, message]) => {
    await expect(createSession(device, model, { externalData })).rejects.toThrow(message);
  });

  test("is read in pieces", async () => {
    const [rows, lengths] = [2 ** 20 + 1, []];
    const externalData = (_, offset, length) => {
      lengths.push(length);
      return new Uint8Array(new Float32Array(length / 4).fill(offset).buffer);
    };
    const session = await createSession(device, lookUp(rows, 4), { externalData });
    const ids = { type: "int64", dims: [2], data: BigInt64Array.of(BigInt(rows - 1), 0n) };
    const expected = float([2, 4], [...Array(4).fill(2 ** 24), ...Array(4).fill(0)]);
    expect((await session.run({ ids })).y).toEqual(expected);
    expect(lengths).toEqual([2 ** 24, 16]);
  });
});
