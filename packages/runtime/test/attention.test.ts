import { attention } from "@kernelpick/problem-key";
import { createRuntime } from "@kernelpick/runtime";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";

const lowestFloat = -3.4028234663852886e38;
const rowsOf = (...firsts: number[]) =>
  Float32Array.from(firsts.flatMap((first) => [first, 0, 0, 0]));
const firstsOf = (rows: ArrayLike<number>) => Array.from(rows).filter((_, at) => at % 4 === 0);
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 4));

describeEachDevice(["wasm", "webgpu", "cuda"], (device) => {
  const runtime = createRuntime(device);

  test("queries stand at the end of their sequence, and NaN past its length is never read", async () => {
    const { o } = await runtime.run("attention", {
      ...{ queries: 3, keys: 4, headSize: 4, causal: true, scale: Math.LN2 },
      q: rowsOf(1, 1, 1),
      k: rowsOf(0, 1, Number.NaN, Number.NaN),
      v: rowsOf(3, 6, Number.NaN, Number.NaN),
      lengths: Int32Array.of(2),
    });
    expect(firstsOf(o)).toEqual(near(0, 3, (3 + 2 * 6) / 3));
  });

  test("minus infinity hides a whole row, and the lowest number averages it", async () => {
    const { o } = await runtime.run(
      attention({ queries: 3, keys: 2, headSize: 4, mask: "additive" }),
      {
        q: rowsOf(1, 1, 1),
        k: rowsOf(0, 5),
        v: rowsOf(3, 6),
        mask: Float32Array.of(-Infinity, -Infinity, lowestFloat, lowestFloat, 0, lowestFloat),
      },
    );
    expect(firstsOf(o)).toEqual(near(0, 4.5, 3));
  });
});
