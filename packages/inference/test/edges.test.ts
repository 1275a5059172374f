import { createSession } from "@kernelpick/inference";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { graphNode, input, modelFile } from "../../shape-inference/test/encode.js";
import { float } from "./models.js";

const pairOf = (first, second, ...nodes) =>
  modelFile([...nodes, input("a", 1, first), input("b", 1, second), [12, input("y", 1, ["k"])[1]]]);

describeEachDevice(["wasm"], (device) => {
  test("the phase of zero is zero", async () => {
    const model = pairOf(
      ["n"],
      ["n"],
      graphNode("Div", ["a", "b"], ["q"]),
      graphNode("Atan", ["q"], ["y"]),
    );
    const session = await createSession(device, model);
    const { y } = await session.run({ a: float([3], [0, 2, 1]), b: float([3], [0, 0, 1]) });
    expect([...y.data]).toEqual(
      [0, Math.PI / 2, Math.PI / 4].map((angle) => expect.closeTo(angle, 6)),
    );
    await session.release();
  });

  test.each([
    [["n"], 'input "b" has dims [3]; the model takes float32 [n], and n is 2 in "a"'],
    [
      ["m"],
      'the model cannot take "a" [2], "b" [3]: node "y" (Add): extents 2 and 3 do not broadcast',
    ],
    [[4], 'input "b" has dims [3]; the model takes float32 [4]'],
  ])("inputs that do not fit %j are named", async (shape, message) => {
    const session = await createSession(
      device,
      pairOf(["n"], shape, graphNode("Add", ["a", "b"], ["y"])),
    );
    await expect(session.run({ a: float([2], [1, 2]), b: float([3], [1, 2, 3]) })).rejects.toThrow(
      message,
    );
    await session.release();
  });
});
