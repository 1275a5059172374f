import { rangeOf } from "@kernelpick/gpu-backend";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import fc from "fast-check";
import { expect, test } from "vitest";

const gibibyte = 2 ** 30;
const source = `(module
  (import "device" "memory" (memory 1))
  (func (export "store") (param $at i32) (param $wide i64) (param $real f64)
    (i64.store (local.get $at) (local.get $wide))
    (f64.store offset=8 (local.get $at) (local.get $real)))
  (func (export "trap") (drop (i32.load (i32.const -1))))
  (func $recurse (export "recurse") (call $recurse)))`;

async function call(device, entry, args = []) {
  const program = await device.compile(source);
  await device.run([{ program, entry, arguments: args, grid: [1, 1, 1] }]);
}

test("live buffers never overlap, and freeing them all leaves one free span", async () => {
  const device = await openWasmDevice();
  const steps = fc.array(
    fc.record({ bytes: fc.nat(5000), free: fc.option(fc.nat(), { freq: 2 }) }),
  );
  const addressOf = (buffer) => device.view(rangeOf(buffer)).byteOffset;
  const first = await device.allocate(1);
  const lowest = addressOf(first);
  first.dispose();
  await fc.assert(
    fc.asyncProperty(steps, async (list) => {
      const live = [];
      for (const { bytes, free } of list) {
        live.push(await device.allocate(bytes));
        if (free !== null) live.splice(free % live.length, 1)[0].dispose();
      }
      let end = 0;
      for (const buffer of live.toSorted((x, y) => addressOf(x) - addressOf(y))) {
        expect(addressOf(buffer)).toBeGreaterThanOrEqual(end);
        expect(addressOf(buffer) % 256).toBe(0);
        end = addressOf(buffer) + buffer.bytes;
      }
      for (const buffer of [...live, ...live]) buffer.dispose();
      const whole = await device.allocate(2 ** 20);
      expect(addressOf(whole)).toBe(lowest);
      whole.dispose();
    }),
  );
});

test("addresses past 2 GiB work, with 64-bit scalars, and memory comes back", async () => {
  const device = await openWasmDevice();
  const large = await device.allocate(3 * gibibyte);
  const range = rangeOf(await device.allocate(16));
  await call(device, "store", [
    { range },
    { scalar: "i64", value: 2 ** 40 },
    { scalar: "f64", value: 0.1 },
  ]);
  const data = new DataView(await device.read(range));
  expect([data.getBigInt64(0, true), data.getFloat64(8, true)]).toEqual([2n ** 40n, 0.1]);
  await expect(device.allocate(2 * gibibyte)).rejects.toMatchObject({ fault: "out-of-memory" });
  large.dispose();
  expect((await device.allocate(2 * gibibyte)).bytes).toBe(2 * gibibyte);
});

test.each(["trap", "recurse"])("%s is a crash", async (entry) => {
  await expect(call(await openWasmDevice(), entry)).rejects.toMatchObject({ fault: "crashed" });
});

test("too few arguments and a disposed buffer are refused", async () => {
  const device = await openWasmDevice();
  const buffer = await device.allocate(16);
  await expect(call(device, "store", [{ range: rangeOf(buffer) }])).rejects.toThrow("takes 3");
  buffer.dispose();
  await expect(device.read(rangeOf(buffer))).rejects.toThrow("disposed");
});
