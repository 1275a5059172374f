import { rangeOf } from "@kernelpick/gpu-backend";
import { afterAll, describe, expect, test } from "vitest";
import { backends, sources } from "./backends.js";

for (const { name, device } of backends) {
  describe.skipIf(!device)(name, () => {
    afterAll(() => device.dispose());

    const compile = () => device.compile(sources[device.info.language]);
    const words = async (range) => [...new Uint32Array(await device.read(range))];
    const floats = async (range) => [...new Float32Array(await device.read(range))];
    async function upload(data) {
      const range = rangeOf(await device.allocate(data.byteLength));
      device.write(range, data);
      return range;
    }
    const launch = (program, entry, args, groups = 1) => ({
      program,
      entry,
      arguments: args,
      grid: [groups, 1, 1],
      block: [64, 1, 1],
    });
    const affine = (program, x, y, scale, shift) =>
      launch(
        program,
        "affine",
        [
          { range: x },
          { range: y },
          { scalar: "u32", value: x.bytes / 4 },
          { scalar: "f32", value: scale },
          { scalar: "i32", value: shift },
        ],
        Math.max(1, Math.ceil(x.bytes / 256)),
      );

    test("describes itself as plain data", () => {
      const { info } = device;
      expect(JSON.parse(JSON.stringify(info))).toEqual(info);
      expect(info.name).not.toBe("");
      expect(info.compiler).not.toBe("");
      expect(info.limits.bindingBytes).toBeGreaterThanOrEqual(2 ** 27);
      expect(info.limits.bufferBytes).toBeGreaterThanOrEqual(info.limits.bindingBytes);
    });

    test("reads back what was written, from a view into a larger array", async () => {
      const data = Uint32Array.of(9, 1, 2, 3, 9).subarray(1, 4);
      const range = await upload(data);
      data.fill(0);
      expect(await words(range)).toEqual([1, 2, 3]);
      expect(await words(rangeOf(range.buffer, 4, 4))).toEqual([2]);
    });

    test.each([1, 2, 3, 6])("writes and reads %i bytes, and no others", async (count) => {
      const range = await upload(new Uint8Array(12).fill(0xee));
      const data = Uint8Array.from({ length: count }, (_, i) => 0xf0 + i);
      device.write(rangeOf(range.buffer, 4), data);
      const expected = new Uint8Array(12).fill(0xee);
      expected.set(data, 4);
      expect(new Uint8Array(await device.read(range))).toEqual(expected);
      expect(new Uint8Array(await device.read(rangeOf(range.buffer, 4, count)))).toEqual(data);
    });

    test("refuses data that is longer than its range", async () => {
      const range = await upload(new Uint32Array(4));
      expect(() => device.write(rangeOf(range.buffer, 0, 8), new Uint32Array(3))).toThrow(
        RangeError,
      );
      expect(() => device.copy(range, rangeOf(range.buffer, 8))).toThrow(RangeError);
    });

    test("fills and copies ranges in call order, also within one buffer", async () => {
      const first = await upload(Uint32Array.of(1, 2, 3, 4, 5, 6));
      const second = await upload(new Uint32Array(6));
      device.fill(rangeOf(first.buffer, 4, 8), 0xffc00001);
      device.copy(rangeOf(first.buffer, 0, 8), rangeOf(first.buffer, 16));
      device.copy(first, second);
      device.fill(first, 7);
      expect(await words(second)).toEqual([1, 0xffc00001, 0xffc00001, 4, 1, 0xffc00001]);
      expect(await words(first)).toEqual([7, 7, 7, 7, 7, 7]);
    });

    test("fills more than a default binding reaches", async () => {
      const buffer = await device.allocate(2 ** 27 + 1024);
      device.fill(rangeOf(buffer), 3);
      for (const offset of [0, 2 ** 26 - 4, 2 ** 27 - 4, buffer.bytes - 8]) {
        expect(await words(rangeOf(buffer, offset, 8))).toEqual([3, 3]);
      }
      buffer.dispose();
    });

    test("takes empty buffers everywhere", async () => {
      const [x, y] = [await upload(new Float32Array()), await upload(new Float32Array())];
      device.fill(x, 1);
      device.copy(x, y);
      await device.run([affine(await compile(), x, y, 1, 0)]);
      await device.run([]);
      expect(await words(y)).toEqual([]);
    });

    test("runs dispatches in order, each with its own ranges and scalars", async () => {
      const program = await compile();
      const x = await upload(Float32Array.from({ length: 164 }, (_, i) => i));
      const y = await upload(new Float32Array(100));
      const tail = rangeOf(x.buffer, 256);
      await device.run([affine(program, tail, y, 0.5, -3), affine(program, y, tail, 4, 1)]);
      const expected = Array.from({ length: 164 }, (_, i) => (i < 64 ? i : 2 * i - 11));
      expect(await floats(x)).toEqual(expected);
    });

    test("runs a recording once for each measurement, and not before", async () => {
      const counter = await upload(Uint32Array.of(0));
      const increment = launch(await compile(), "increment", [{ range: counter }]);
      const recording = await device.record(Array(40).fill(increment));
      expect(await words(counter)).toEqual([0]);
      for (const _ of [1, 2, 3]) expect(await recording.measureMicros()).toBeGreaterThan(0);
      recording.dispose();
      expect(await words(counter)).toEqual([120]);
    });

    test("blames the right one of several compilations under way", async () => {
      const outcomes = await Promise.allSettled([compile(), device.compile("nonsense"), compile()]);
      expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
      expect(outcomes[1].reason).toMatchObject({
        name: "DeviceError",
        fault: "compile-failed",
        message: expect.stringContaining("nonsense"),
      });
    });

    test("names a missing entry point, and goes on working", async () => {
      const program = await compile();
      const counter = await upload(Uint32Array.of(0));
      await expect(device.run([launch(program, "absent", [])])).rejects.toMatchObject({
        fault: "launch-failed",
        message: expect.stringContaining("absent"),
      });
      await device.run([launch(program, "increment", [{ range: counter }])]);
      expect(await words(counter)).toEqual([1]);
    });

    test("runs out of memory, and goes on working", async () => {
      await expect(device.allocate(2 ** 45)).rejects.toMatchObject({ fault: "out-of-memory" });
      expect(await words(await upload(Uint32Array.of(5)))).toEqual([5]);
    });
  });
}
