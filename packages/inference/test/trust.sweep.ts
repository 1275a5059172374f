import { createSession } from "@kernelpick/inference";
import { gemmFamily, joinChoice } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { expect, test, vi } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { listed, offering } from "../../runtime/test/selectors.js";
import { counting, layer, layered, quantised } from "./models.js";

describeEachDevice(["webgpu"], (device) => {
  const { info } = device;
  const x = counting([1, 8]);
  function selector() {
    const parameters = { lanesM: 2, lanesK: 4, subgroup: Math.min(8, info.subgroupMin) };
    const problem = gemm({ m: 8, n: 1, k: 8, activation: "relu" });
    return offering(
      listed(joinChoice(gemmFamily, { variant: "wgslThin", parameters }, problem, info)),
    );
  }

  /** The device as another object, on which nothing has been checked, with another compiler. */
  const compiling = (compile) =>
    new Proxy(device, {
      get: (_, name) =>
        name === "compile" ? compile : (device[name]?.bind?.(device) ?? device[name]),
    });

  test.runIf(info.subgroupMin === 8)("a subgroup kernel that is wrong here gives way", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const faulty = compiling((source) =>
      device.compile(source.replace(/subgroupShuffle\w*\(/g, "$&2 * ")),
    );
    for (const _ of [1, 2]) {
      const session = await createSession(faulty, layered(), { selector: selector() });
      expect((await session.run({ x })).y).toEqual(layer(layer(x)));
      expect((await session.profile({ x })).steps[0].kernel).not.toContain("subgroup=8");
      await session.release();
    }
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/does not use .*subgroup=8/)]]);
    warn.mockRestore();
  });

  test("4-bit weights come out right under a compiler that regroups their unpacking", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const regrouping = compiling((source) =>
      device.compile(
        source.replace(
          " - (offsets + run.zero)) * run.scale",
          " * run.scale - trunc((offsets + run.zero) * run.scale))",
        ),
      ),
    );
    const session = await createSession(regrouping, quantised.bytes);
    const x = counting([1, 64]);
    const { y } = await session.run({ x });
    await session.release();
    expect([...y.data]).toEqual(quantised.y(x).map((value) => expect.closeTo(value, 4)));
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/does not use gemm/));
    warn.mockRestore();
  });

  test.runIf(info.subgroupMin === 8)("a sound one is used", async () => {
    const session = await createSession(device, layered(), { selector: selector() });
    expect((await session.run({ x })).y).toEqual(layer(layer(x)));
    expect((await session.profile({ x })).steps[0].kernel).toContain("subgroup=8");
    await session.release();
  });
});
