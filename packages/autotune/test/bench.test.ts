import { bench, openTestbed } from "@kernelpick/autotune";
import type { Command, Device } from "@kernelpick/gpu-backend";
import { gemmFamily } from "@kernelpick/kernels";
import { gemm } from "@kernelpick/problem-key";
import { expect, test } from "vitest";
import { describeEachDevice } from "../../../test/devices.js";
import { naiveGemm } from "./naive-gemm.js";
import { simulate, simulatedRunner, sweep, sweepFamily } from "./simulation.js";

test("a selector is raced against the untuned choices, in one job for each problem", async () => {
  const { selector } = await simulate([64, 4096]);
  const runner = simulatedRunner();
  const { peer, rows } = await bench({
    problems: [sweep(64), sweep(4096)],
    selector,
    runner,
    families: [sweepFamily()],
    against: "untuned",
    between: true,
  });
  expect(peer).toBe("untuned");
  expect(rows.flatMap(({ micros, peerMicros }) => [micros, peerMicros])).toEqual([10, 10, 10, 19]);
  expect(runner.jobs.map(({ entrants, between }) => [entrants.length, between])).toEqual([
    [1, true],
    [2, true],
  ]);
});

test("a library's first choice is the peer, and its best counts only algorithms that are right", async () => {
  const { selector } = await simulate([64]);
  const times = [30, 20, { status: "wrong-result", reason: "it is fast and wrong" }, 25];
  const runner = simulatedRunner({
    behaviour: (_job, kernel) => ("peer" in kernel ? times[kernel.parameters.index] : 10),
  });
  runner.vendorKernels = async () =>
    times.map((_, index) => ({ name: `${index}`, parameters: { index }, peer: "", library: "" }));
  const options = { problems: [sweep(64)], selector, runner, families: [sweepFamily()] };
  const rowOf = async (more) => (await bench({ ...options, against: "cublas", ...more })).rows[0];
  expect(await rowOf({ everyAlgorithm: true })).toMatchObject({
    peerMicros: 30,
    peerBestMicros: 20,
  });
  expect(await rowOf()).not.toHaveProperty("peerBestMicros");
  expect(runner.jobs.map(({ entrants }) => entrants.length)).toEqual([5, 2]);
});

describeEachDevice(["cuda", "webgpu"], (device) => {
  test("between calls runs a foreign kernel, whose time is subtracted", async () => {
    const recorded: string[][] = [];
    // The kernels really run, but on this clock a call takes 700 µs and a foreign kernel 200.
    async function record(commands: Command[]) {
      const entries = commands.map(({ entry }) => entry);
      recorded.push(entries);
      await device.run(commands);
      const micros = entries.reduce((sum, entry) => sum + (entry === "foreign" ? 200 : 700), 0);
      return { measureMicros: async () => micros, dispose() {} };
    }
    const clocked = new Proxy<Device>(device, {
      get: (target, key) =>
        key === "record" ? record : key === "info" ? target.info : target[key]?.bind(target),
    });
    const problem = gemm({ m: 4, n: 4, k: 4 });
    const options = { family: gemmFamily, problem, cache: "warm", between: true } as const;
    const testbed = await openTestbed(clocked, options);
    const timer = await testbed.time(naiveGemm(device.info.language), 1800);
    expect(await timer.sample()).toBe(700);
    expect(recorded.at(-1)).toEqual(["foreign", "gemm", "foreign", "gemm"]);
    testbed.dispose();
  });
});
